// The toolkit's header, whose functions serve the host and kernels, with the side chosen as they run.
#pragma once
#pragma GCC system_header

#include <cub/util_debug.cuh>
#include <cuguard/emulator/thread.hpp>

#pragma push_macro("NV_IF_TARGET")
#undef NV_IF_TARGET
#define CUGUARD_STATEMENTS(...) __VA_ARGS__
#define NV_IF_TARGET(is_device, on_device, on_host) \
  if (::cuguard::detail::emulator::in_kernel()) {   \
    CUGUARD_STATEMENTS on_device                    \
  } else {                                          \
    CUGUARD_STATEMENTS on_host                      \
  }

#include_next <cub/grid/grid_queue.cuh>

#undef CUGUARD_STATEMENTS
#pragma pop_macro("NV_IF_TARGET")

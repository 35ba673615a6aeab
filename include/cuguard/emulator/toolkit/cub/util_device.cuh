// The toolkit's header, and in a .cu file also the launcher that it keeps for nvcc.
#pragma once
#pragma GCC system_header

#include_next <cub/util_device.cuh>

#ifdef CUGUARD_KERNEL_LANGUAGE
#include <cub/detail/launcher/cuda_runtime.cuh>
#endif

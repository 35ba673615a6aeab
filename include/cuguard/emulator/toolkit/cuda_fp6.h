// The toolkit's header as a host compiler sees it, which has the types and their conversions.
#pragma once
#pragma GCC system_header

#include <cuda_fp8.h>

// clang-format off
#include <cuguard/emulator/hide_nvcc.hpp>
#include_next <cuda_fp6.h>
#include <cuguard/emulator/restore_nvcc.hpp>
// clang-format on

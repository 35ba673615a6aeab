#pragma once

#include <cuguard/cuguard.hpp>

#if defined(__CUDACC_RDC__) || defined(CUGUARD_EMULATOR)
#define CALLS_CROSS_FILES
__device__ void write_in_other_file(cuguard::device_span<int> out, int index);
#endif

void launch_in_other_file(cuguard::device_span<int> out, int index);

extern const int other_files_line;

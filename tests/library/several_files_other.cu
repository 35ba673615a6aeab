#include "several_files.cuh"

const int other_files_line = __LINE__ + 1;
__device__ void write_in_other_file(cuguard::device_span<int> out, int index) { out[index] = 1; }

static __global__ void forward(cuguard::device_span<int> out, int index) { write_in_other_file(out, index); }

void launch_in_other_file(cuguard::device_span<int> out, int index) { forward<<<1, 1>>>(out, index); }

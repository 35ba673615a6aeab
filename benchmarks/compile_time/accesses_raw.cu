// The twin of accesses_cuguard.cu.
#include "accesses.hpp"

__global__ void scale(const float* in, float* out, int stride) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  ACCESSES_500
}

// A kernel with 500 checked accesses. accesses_raw.cu is its twin.
#include "accesses.hpp"

#include <cuguard/cuguard.hpp>

__global__ void scale(cuguard::device_span<const float> in, cuguard::device_span<float> out, int stride) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  ACCESSES_500
}

// The kernel under test.
#pragma once

#include <cuguard/cuguard.hpp>

static __global__ void scale(cuguard::device_span<float> x, std::size_t n, float a) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= a;
}

// Apart from the other benchmarks, because nvcc is slow on Thrust.
#include "device_vector.hpp"

#include <thrust/device_vector.h>

std::size_t regrow_device_vector(std::size_t n) {
  static auto& vector = *new thrust::device_vector<float>(n);  // CUDA cannot be called after `main`.
  vector.resize(n / 2);
  vector.resize(n);
  return vector.size();
}

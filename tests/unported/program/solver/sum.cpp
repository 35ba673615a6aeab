#include <cuda_runtime.h>

#include <numeric>
#include <vector>

#include "../include/fill.hpp"

int sum_of_multiples(int count, int factor) {
  std::vector<int> values(count);
  int* device_values = nullptr;
  cudaMalloc(&device_values, count * sizeof(int));
  fill(device_values, count, factor);
  cudaMemcpy(values.data(), device_values, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_values);
  return std::accumulate(values.begin(), values.end(), 0);
}

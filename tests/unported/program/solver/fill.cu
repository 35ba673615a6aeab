#include "../include/fill.hpp"

__global__ void multiples(int* values, int factor) {
  values[threadIdx.x] = static_cast<int>(threadIdx.x) * factor;
}

void fill(int* device_values, int count, int factor) { multiples<<<1, count>>>(device_values, factor); }

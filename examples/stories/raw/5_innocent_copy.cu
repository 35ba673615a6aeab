// The fifth story in plain CUDA: a kernel reads through a null pointer, and a copy gets the error.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void scale(float* values, const float* factor) { values[threadIdx.x] *= *factor; }

int main() {
  float h_values[32] = {};
  float* d_values;
  const float* d_factor = nullptr;  // The mistake.
  cudaMalloc(&d_values, sizeof h_values);
  cudaMemcpy(d_values, h_values, sizeof h_values, cudaMemcpyHostToDevice);
  scale<<<1, 32>>>(d_values, d_factor);
  const cudaError_t status = cudaMemcpy(h_values, d_values, sizeof h_values, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) std::printf("The copy failed: %s\n", cudaGetErrorString(status));
  cudaFree(d_values);
}

// The second story in plain CUDA: the kernel is given the host array.
#include <cuda_runtime.h>

__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

int main() {
  int h_values[] = {1, 2, 3};
  int* d_values;
  cudaMalloc(&d_values, sizeof h_values);
  cudaMemcpy(d_values, h_values, sizeof h_values, cudaMemcpyHostToDevice);
  twice<<<1, 3>>>(h_values);  // The mistake.
  cudaMemcpy(h_values, d_values, sizeof h_values, cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}

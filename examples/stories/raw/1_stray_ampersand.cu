// The first story in plain CUDA: a stray & makes the pointer itself the destination of a copy.
#include <cuda_runtime.h>

__global__ void twice(int* array) { array[threadIdx.x] *= 2; }

int main() {
  int h_array[] = {3, 1, 4, 1, 5};
  int* d_array;
  cudaMalloc((void**)&d_array, sizeof h_array);
  cudaMemcpy((void**)&d_array, h_array, sizeof h_array, cudaMemcpyHostToDevice);  // The mistake.
  twice<<<1, 5>>>(d_array);
  cudaMemcpy(h_array, d_array, sizeof h_array, cudaMemcpyDeviceToHost);
  cudaFree(d_array);
}

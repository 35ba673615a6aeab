// The third story in plain CUDA: two counters are never allocated.
#include <cuda_runtime.h>

int *d_settled, *d_moving;  // The mistake.

__global__ void tally(const float* change, int* settled, int* moving) {
  atomicAdd(change[threadIdx.x] < 1e-3f ? settled : moving, 1);
}

int main() {
  float h_change[] = {0.5f, 0.0f, 1e-4f};
  float* d_change;
  cudaMalloc(&d_change, sizeof h_change);
  cudaMemcpy(d_change, h_change, sizeof h_change, cudaMemcpyHostToDevice);
  tally<<<1, 3>>>(d_change, d_settled, d_moving);
  cudaMemcpy(h_change, d_change, sizeof h_change, cudaMemcpyDeviceToHost);
  cudaFree(d_change);
}

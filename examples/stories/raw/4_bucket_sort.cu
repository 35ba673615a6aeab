// The fourth story in plain CUDA: a value on a boundary goes in two buckets.
#include <cuda_runtime.h>

constexpr int buckets = 4;
constexpr int bucket_width = 10;

__device__ bool in_bucket(int value, int bucket) {
  return bucket * bucket_width <= value && value <= (bucket + 1) * bucket_width;  // The mistake.
}

// One thread for each bucket.
__global__ void scatter(int* out, const int* in, int n) {
  const int mine = static_cast<int>(threadIdx.x);
  int slot = 0;
  for (int earlier = 0; earlier < mine; ++earlier) {
    for (int i = 0; i < n; ++i) slot += in_bucket(in[i], earlier);
  }
  for (int i = 0; i < n; ++i) {
    if (in_bucket(in[i], mine)) out[slot++] = in[i];
  }
}

int main() {
  int h_values[] = {31, 4, 20, 15, 9, 26, 35, 12};
  int *d_values, *d_sorted;
  cudaMalloc(&d_values, sizeof h_values);
  cudaMalloc(&d_sorted, sizeof h_values);
  cudaMemcpy(d_values, h_values, sizeof h_values, cudaMemcpyHostToDevice);
  scatter<<<1, buckets>>>(d_sorted, d_values, 8);
  cudaMemcpy(h_values, d_sorted, sizeof h_values, cudaMemcpyDeviceToHost);
  cudaFree(d_sorted);
  cudaFree(d_values);
}

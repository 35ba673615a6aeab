#include <cstdio>

#include "answer.cuh"

int main() {
  int* out = nullptr;
  cudaMallocManaged(&out, sizeof(int));
  ask(out);
  cudaDeviceSynchronize();
  std::printf("%d\n", *out);
}

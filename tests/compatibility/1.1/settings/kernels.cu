// Two mistakes in plain CUDA.

// There is a race only if the definition from the build arrives.
#ifndef BLOCKS
#define BLOCKS 1
#endif

namespace {

__global__ void increment(int* values, int i) { values[i] += 1; }

void run(unsigned blocks, int i) {
  int* value = nullptr;
  cudaMalloc(&value, sizeof(int));
  cudaMemset(value, 0, sizeof(int));
  increment<<<blocks, 1>>>(value, i);
  cudaDeviceSynchronize();
  cudaFree(value);
}

}  // namespace

void race() { run(BLOCKS, 0); }
void overrun() { run(1, 1); }

// A correct program that takes the emulator through all its ways of switching stacks, and prints nothing.
// With an argument it makes the mistake of that name instead.
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

constexpr unsigned threads = 64;

__global__ void write_at(int* data, int offset) { data[offset + static_cast<int>(threadIdx.x)] = 1; }

__global__ void sum_with_barriers(const int* in, int* out) {
  __shared__ int partial[threads];
  partial[threadIdx.x] = in[threadIdx.x];
  for (unsigned half = threads / 2; half != 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) return;  // breakpoint
    partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  atomicAdd(out, partial[0]);
}

__global__ void sum_in_lockstep(const int* in, int* out) {
  extern __shared__ int staged[];
  volatile int* v = staged;
  const unsigned t = threadIdx.x;
  v[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (unsigned half = 32; half != 0; half /= 2) v[t] = v[t] + v[t + half];
  if (t == 0) *out = v[0];
}

// The first block is set aside until the second has run.
__global__ void wait_for_last_block(volatile int* out) {
  if (blockIdx.x == 1) *out = 7;
  while (*out == 0) {
  }
}

namespace {

int* allocate(std::size_t count) {
  int* data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  cudaMemset(data, 0, count * sizeof(int));
  return data;
}

void expect_and_clear(int* result, int expected) {
  int value = 0;
  const cudaError_t status = cudaMemcpy(&value, result, sizeof(int), cudaMemcpyDeviceToHost);
  if (status != cudaSuccess || value != expected) {
    std::printf("expected %d, got %d and %s\n", expected, value, cudaGetErrorName(status));
    std::exit(1);
  }
  cudaMemset(result, 0, sizeof(int));
}

void work() {
  int* const ones = allocate(threads);
  int* const result = allocate(1);
  write_at<<<1, threads>>>(ones, 0);
  sum_with_barriers<<<300, threads>>>(ones, result);
  expect_and_clear(result, 300 * threads);
  sum_in_lockstep<<<1, threads, threads * sizeof(int)>>>(ones, result);
  expect_and_clear(result, threads);
  wait_for_last_block<<<2, 2>>>(result);
  expect_and_clear(result, 7);
  cudaFree(result);
  cudaFree(ones);
}

// A pool hands the same block out again, for more bytes.
void reuse_pooled_memory() {
  for (const unsigned count : {1U, threads}) {
    int* data = nullptr;
    cudaMallocAsync(&data, count * sizeof(int), cudaStreamPerThread);
    write_at<<<1, count, 0, cudaStreamPerThread>>>(data, 0);
    cudaFreeAsync(data, cudaStreamPerThread);
  }
  cudaDeviceSynchronize();
}

void make_mistake(std::string_view name) {
  // Each fills its aligned block, so only a margin keeps them apart.
  allocate(128);
  int* const data = allocate(128);
  allocate(128);
  if (name == "freed") cudaFree(data);
  write_at<<<1, 128>>>(data, name == "overrun" ? 1 : name == "underrun" ? -1 : 0);
  cudaDeviceSynchronize();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) {
    make_mistake(argv[1]);
    return 0;
  }
  work();
  reuse_pooled_memory();
  std::thread other(work);
  work();
  other.join();
}

// Unported kernels on the emulator. This is built with the access checks and without, and emulator_checks.py
// compares the two.
#include <benchmark/benchmark.h>

#include <vector>

namespace {

constexpr unsigned side = 512;
constexpr unsigned count = side * side;
constexpr unsigned tile = 16;
constexpr unsigned threads = tile * tile;
constexpr unsigned product_side = 128;

__global__ void saxpy(float* out, const float* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] += 3.0f * in[i];
}

__global__ void stencil(float* out, const float* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= side && i + side < count) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void transpose(float* out, const float* in) {
  __shared__ float staged[tile][tile];
  const unsigned x = threadIdx.x % tile, y = threadIdx.x / tile;
  const unsigned left = blockIdx.x % (side / tile) * tile, top = blockIdx.x / (side / tile) * tile;
  staged[y][x] = in[(top + y) * side + left + x];
  __syncthreads();
  out[(left + y) * side + top + x] = staged[x][y];
}

__global__ void product(float* out, const float* in) {
  __shared__ float a[tile][tile], b[tile][tile];
  const unsigned x = threadIdx.x % tile, y = threadIdx.x / tile;
  const unsigned column = blockIdx.x % (product_side / tile) * tile + x;
  const unsigned row = blockIdx.x / (product_side / tile) * tile + y;
  float sum = 0;
  for (unsigned start = 0; start < product_side; start += tile) {
    a[y][x] = in[row * product_side + start + x];
    b[y][x] = in[(start + y) * product_side + column];
    __syncthreads();
    for (unsigned k = 0; k < tile; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * product_side + column] = sum;
}

__global__ void tree_sum(float* out, const float* in) {
  __shared__ float partial[threads];
  partial[threadIdx.x] = in[blockIdx.x * threads + threadIdx.x];
  for (unsigned half = threads / 2; half != 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void softmax(float* out, const float* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float own = expf(in[i] / 256);
  float sum = own;
  for (int distance = 16; distance != 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  out[i] = own / sum;
}

__global__ void histogram(float* out, const float* in) {
  atomicAdd(&out[static_cast<unsigned>(in[blockIdx.x * blockDim.x + threadIdx.x])], 1.0f);
}

void run(benchmark::State& state, void (*kernel)(float*, const float*), unsigned blocks) {
  std::vector<float> values(count);
  for (unsigned i = 0; i < count; ++i) values[i] = static_cast<float>(i * 7919 % 251);
  float *in = nullptr, *out = nullptr;
  for (float** buffer : {&in, &out}) {
    cudaMalloc(buffer, count * sizeof(float));
    cudaMemcpy(*buffer, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  }
  for ([[maybe_unused]] auto iteration : state) {
    kernel<<<blocks, threads>>>(out, in);
    if (cudaDeviceSynchronize() != cudaSuccess) state.SkipWithError("the kernel failed");
  }
  cudaFree(in);
  cudaFree(out);
}

BENCHMARK_CAPTURE(run, saxpy, saxpy, count / threads);
BENCHMARK_CAPTURE(run, stencil, stencil, count / threads);
BENCHMARK_CAPTURE(run, transpose, transpose, count / threads);
BENCHMARK_CAPTURE(run, product, product, (product_side * product_side) / threads);
BENCHMARK_CAPTURE(run, tree_sum, tree_sum, count / threads);
BENCHMARK_CAPTURE(run, softmax, softmax, count / threads);
BENCHMARK_CAPTURE(run, histogram, histogram, count / threads);

}  // namespace

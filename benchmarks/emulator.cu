// What a checked kernel costs on the emulator, beside a plain loop that does the same work.
#include <benchmark/benchmark.h>

#include <cuguard/cuguard.hpp>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr std::size_t saxpy_size = 1 << 20;
constexpr unsigned side = 256;
constexpr unsigned tile = 16;

cuguard::device_buffer<float> ones(std::size_t count) {
  cuguard::device_buffer<float> buffer(count);
  cuguard::fill(buffer, 1.0f);
  return buffer;
}

// Keeps the compiler from specialising a plain loop for a size that the kernel learns only as it runs.
template <class T>
T opaque(T value) {
  benchmark::DoNotOptimize(value);
  return value;
}

__global__ void saxpy(cuguard::device_span<float> y, cuguard::device_span<const float> x, float a) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y.size()) y[i] += a * x[i];
}

void saxpy_plain(benchmark::State& state) {
  const std::size_t n = opaque(saxpy_size);
  std::vector<float> x(n, 1.0f), y(n, 1.0f);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t i = 0; i < n; ++i) y[i] += 3.0f * x[i];
    benchmark::DoNotOptimize(y.data());
    benchmark::ClobberMemory();
  }
}

void saxpy_checked(benchmark::State& state) {
  auto x = ones(saxpy_size), y = ones(saxpy_size);
  for ([[maybe_unused]] auto iteration : state) {
    cuguard::launch(saxpy, cuguard::cover(y.size()), y, x, 3.0f);
    cuguard::synchronize();
  }
}

__global__ void product(cuguard::device_span<float> c, cuguard::device_span<const float> a,
                        cuguard::device_span<const float> b, unsigned n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (unsigned start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (unsigned k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

void product_plain(benchmark::State& state) {
  const std::size_t n = opaque(side);
  std::vector<float> a(n * n, 1.0f), b(n * n, 1.0f), c(n * n);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t row = 0; row < n; ++row) {
      for (std::size_t column = 0; column < n; ++column) {
        float sum = 0;
        for (std::size_t k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
      }
    }
    benchmark::DoNotOptimize(c.data());
    benchmark::ClobberMemory();
  }
}

void product_checked(benchmark::State& state) {
  auto a = ones(side * side), b = ones(side * side), c = ones(side * side);
  for ([[maybe_unused]] auto iteration : state) {
    cuguard::launch(product, {dim3(side / tile, side / tile), dim3(tile, tile)}, c, a, b, side);
    cuguard::synchronize();
  }
  if (cuguard::load(c) != side) state.SkipWithError("wrong product");
}

constexpr unsigned waiting_blocks = 512;
constexpr unsigned waiting_threads = 256;
constexpr int rounds = 16;

__global__ void plain_stores(int* out) {
  __shared__ int cells[waiting_threads];
  cells[threadIdx.x] = 1;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    const int other = cells[threadIdx.x ^ 1];
    __syncthreads();
    cells[threadIdx.x] += other;
  }
  out[threadIdx.x] = cells[threadIdx.x];
}

__global__ void volatile_stores(int* out) {
  __shared__ volatile int cells[waiting_threads];
  cells[threadIdx.x] = 1;
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    const int other = cells[threadIdx.x ^ 1];
    __syncthreads();
    cells[threadIdx.x] += other;
  }
  out[threadIdx.x] = cells[threadIdx.x];
}

__global__ void shuffles(int* out) {
  int own = 1;
  for (int round = 0; round < rounds; ++round) own += __shfl_xor_sync(~0U, own, 1 + round);
  out[threadIdx.x] = own;
}

// In each kernel, every round doubles a thread's value.
void waiting(benchmark::State& state, void (*kernel)(int*)) {
  cuguard::device_buffer<int> out(waiting_threads);
  for ([[maybe_unused]] auto iteration : state) {
    cuguard::launch(kernel, {waiting_blocks, waiting_threads}, out);
    cuguard::synchronize();
  }
  if (cuguard::load(out) != 1 << rounds) state.SkipWithError("wrong sum");
}

__global__ void nothing(cuguard::device_span<float>) {}

void empty_launch(benchmark::State& state) {
  auto touched = ones((static_cast<std::size_t>(state.range(0)) << 20) / sizeof(float));
  for ([[maybe_unused]] auto iteration : state) {
    cuguard::launch(nothing, {1, 1}, touched);
    cuguard::synchronize();
  }
}

__global__ void meet() { __syncthreads(); }

void reset_peak_memory() { std::ofstream("/proc/self/clear_refs") << 5; }

double peak_mebibytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

// The barrier makes every thread of a block hold a stack.
void peak_memory(benchmark::State& state) {
  reset_peak_memory();
  for ([[maybe_unused]] auto iteration : state) {
    cuguard::launch(meet, {state.range(0), 256});
    cuguard::synchronize();
  }
  state.counters["peak_MiB"] = peak_mebibytes();
}

BENCHMARK(peak_memory)->ArgName("blocks")->Arg(4)->Arg(65536)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(saxpy_plain)->Unit(benchmark::kMillisecond);
BENCHMARK(saxpy_checked)->Unit(benchmark::kMillisecond);
BENCHMARK(product_plain)->Unit(benchmark::kMillisecond);
BENCHMARK(product_checked)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(waiting, barriers, plain_stores)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(waiting, barriers_and_volatile_stores, volatile_stores)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(waiting, shuffles, shuffles)->Unit(benchmark::kMillisecond);
BENCHMARK(empty_launch)->ArgName("MiB")->Arg(1)->Arg(1024)->Unit(benchmark::kMicrosecond);

}  // namespace

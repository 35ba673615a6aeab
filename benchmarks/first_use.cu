// What a process pays only once, which a median of repetitions hides. A process must run only one of these
// benchmarks, and only once: choose it with --benchmark_filter.
#include "programs/api.hpp"
#include "programs/raw_cuda.cuh"
#include "programs/with_cuguard.cuh"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <utility>

namespace {

constexpr int elements = (32 << 20) / sizeof(float);

bool has_run = false;

template <class Api>
__global__ void add_one(programs::span<Api, float> values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

template <class Api>
void first_use(benchmark::State& state) {
  if (std::exchange(has_run, true)) {
    state.SkipWithError("another benchmark has already run in this process");
    return;
  }
  std::vector<float> host(elements, 1);
  CUDA_CHECK(cudaFree(nullptr));  // Creates the context.
  for ([[maybe_unused]] auto _ : state) {
    auto device = Api::to_device("values", host);
    Api::launch(add_one<Api>, elements / 256, 256, device);
    Api::download(host, device);
  }
  if (std::count(host.begin(), host.end(), 2.0F) != elements) state.SkipWithError("wrong result");
}

BENCHMARK(first_use<programs::raw_cuda>)->Name("first_use/raw")->Iterations(1)->UseRealTime();
BENCHMARK(first_use<programs::with_cuguard>)->Name("first_use/cuguard")->Iterations(1)->UseRealTime();

}  // namespace

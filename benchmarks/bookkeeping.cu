// The time of a call must not depend on how many buffers are alive.
#include <benchmark/benchmark.h>
#include <cuguard/cuguard.hpp>

#include <vector>

namespace {

__global__ void touch(cuguard::device_span<int> data) { data[0] = 1; }

void allocate_launch_free(benchmark::State& state) {
  const cuguard::stream s;
  std::vector<cuguard::device_buffer<int>> alive;
  alive.reserve(static_cast<std::size_t>(state.range()));
  for (long i = 0; i < state.range(); ++i) alive.emplace_back(16, s);
  s.synchronize();
  for ([[maybe_unused]] auto _ : state) {
    cuguard::device_buffer<int> scratch(16, s);
    cuguard::launch(touch, {1, 1, 0, s}, scratch);
  }
  s.synchronize();
}
BENCHMARK(allocate_launch_free)->ArgName("alive")->Arg(100)->Arg(100'000)->Iterations(20'000)->UseRealTime();

}  // namespace

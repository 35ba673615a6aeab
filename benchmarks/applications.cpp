// The example applications from end to end: allocation, copies, kernels and freeing. With RAW_ONLY defined,
// the cuguard versions are left out.
#include "../examples/heat/heat.hpp"
#include "../examples/pipeline/pipeline.hpp"
#include "../examples/transformer/transformer.hpp"

#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>

namespace {

template <class T>
std::uint32_t checksum(const std::vector<T>& values) {
  std::uint32_t hash = 2166136261;
  for (const T& value : values) {
    std::uint32_t bits = 0;
    static_assert(sizeof value == sizeof bits);
    std::memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 16777619;
  }
  return hash;
}

/// Every run of every version must give the same bits. The counter `checksum` extends that to other
/// processes.
template <class Problem>
struct application {
  Problem warm_up;
  std::function<Problem()> make_problem;
  std::optional<Problem> problem{};
  std::optional<std::uint32_t> expected{};

  template <class Version>
  void measure(benchmark::State& state, Version run) {
    if (!problem) problem = make_problem();
    auto result = run(warm_up);
    for ([[maybe_unused]] auto _ : state) result = run(*problem);
    const std::uint32_t sum = checksum(result);
    if (!expected) expected = sum;
    if (sum != expected) state.SkipWithError("the result differs from that of an earlier run");
    state.counters["checksum"] = sum;
  }
};

template <class Problem, class Version>
void add(const char* name, application<Problem>& app, Version run) {
  benchmark::RegisterBenchmark(name, [&app, run](benchmark::State& state) { app.measure(state, run); })
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;

  application<heat::problem> plate{{64, 64, 2}, [] { return heat::problem(2048, 2048, 1000); }};
  application<transformer::problem> block{{64, 64}, [] { return transformer::problem(4096, 512); }};
  application<pipeline::problem> ranking{{1 << 16, 8, 1 << 15},
                                         [] { return pipeline::problem(1 << 23, 8, 1 << 18); }};
  add("heat/raw", plate, heat::run_raw);
  add("transformer/raw", block, transformer::run_raw);
  add("pipeline/raw", ranking, pipeline::run_raw);
#ifndef RAW_ONLY
  add("heat/cuguard", plate, heat::run_cuguard);
  add("transformer/cuguard", block, transformer::run_cuguard);
  add("pipeline/cuguard", ranking, pipeline::run_cuguard);
#endif
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

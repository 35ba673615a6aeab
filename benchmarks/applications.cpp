// Whole programs from end to end: allocation, copies, kernels and freeing. Three are the example
// applications, and six are in programs/. With RAW_ONLY defined, the cuguard versions are left out.
#include "../examples/heat/heat.hpp"
#include "../examples/pipeline/pipeline.hpp"
#include "../examples/transformer/transformer.hpp"
#include "programs/programs.hpp"

#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#ifdef RAW_ONLY
#define VERSIONS(program) program::run_raw
#else
#define VERSIONS(program) program::run_raw, program::run_cuguard
#endif

namespace {

template <class T>
std::uint32_t checksum(const std::vector<T>& values) {
  std::uint32_t hash = 2166136261;
  for (const T& value : values) {
    std::uint32_t bits = 0;
    static_assert(sizeof value <= sizeof bits);
    std::memcpy(&bits, &value, sizeof value);
    hash = (hash ^ bits) * 16777619;
  }
  return hash;
}

template <class Problem, class T>
using version = std::vector<T> (*)(const Problem&);

/// What the versions of a program share. Every run of every version must give the same bits, and the counter
/// `checksum` extends that to other processes.
template <class Problem>
struct application {
  std::function<Problem()> make_problem;
  std::optional<Problem> problem{};
  std::optional<std::uint32_t> expected{};

  template <class T>
  void measure(benchmark::State& state, version<Problem, T> run) {
    if (!problem) problem = make_problem();
    std::vector<T> result;
    for ([[maybe_unused]] auto _ : state) result = run(*problem);
    const std::uint32_t sum = checksum(result);
    if (!expected) expected = sum;
    if (sum != expected) state.SkipWithError("the result differs from that of an earlier run");
    state.counters["checksum"] = sum;
  }
};

/// Each version runs `tiny` once, untimed, so that CUDA has loaded its kernels. A timed run has a problem
/// made from `sizes`, starts with new buffers, and includes the first launches on them.
template <class Problem, class Sizes, class T>
void add(const std::string& name, const Problem& tiny, Sizes sizes, version<Problem, T> run_raw,
         version<Problem, T> run_cuguard = nullptr) {
  const auto make_problem = [sizes] { return std::make_from_tuple<Problem>(sizes); };
  const auto app = std::make_shared<application<Problem>>(application<Problem>{make_problem});
  for (const auto& variant : {std::pair("/raw", run_raw), std::pair("/cuguard", run_cuguard)}) {
    if (variant.second == nullptr) continue;
    const auto repetition = [app, tiny, run = variant.second,
                             loaded = false](benchmark::State& state) mutable {
      try {
        if (!std::exchange(loaded, true)) run(tiny);
        app->measure(state, run);
      } catch (const std::exception& problem) {
        state.SkipWithError(problem.what());
      }
    };
    benchmark::RegisterBenchmark((name + variant.first).c_str(), repetition)
        ->Iterations(1)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;

  using namespace programs;
  add("heat", heat::problem(64, 64, 2), std::tuple(2048, 2048, 1000), VERSIONS(heat));
  add("transformer", transformer::problem(64, 64), std::tuple(4096, 512), VERSIONS(transformer));
  add("pipeline", pipeline::problem(1 << 16, 8, 1 << 15), std::tuple(1 << 23, 8, 1 << 18),
      VERSIONS(pipeline));
  add("wavefront", wavefront::problem(32), std::tuple(8192), VERSIONS(wavefront));
  add("factorisation", factorisation::problem(32), std::tuple(3072), VERSIONS(factorisation));
  add("passes", passes::problem(32, 32, 1), std::tuple(2048, 3072, 24), VERSIONS(passes));
  add("histogram", histogram::problem(4096, 1), std::tuple(1 << 22, 256), VERSIONS(histogram));
  add("softmax", softmax::problem(4, 32, 1), std::tuple(4096, 1000, 160), VERSIONS(softmax));
  // Thrust sorts and reduces fewer elements than this with other kernels.
  add("lookups", lookups::problem(1 << 16, 16), std::tuple(1 << 24, 4096), VERSIONS(lookups));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

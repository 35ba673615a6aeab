// Turns a trial into a benchmark. A trial is a class whose constructor prepares one call, whose `operator()`
// makes it, and whose `correct()` says whether the first call did its job.
#pragma once

#include <benchmark/benchmark.h>
#include <cuguard/stream.hpp>

#include <memory>
#include <stdexcept>
#include <string>

struct effort {
  benchmark::IterationCount calls;  // In each repetition.
  int repetitions;
};

/// Few enough calls that the device's queue never fills, and holds the host back.
inline constexpr effort short_calls{200, 41};

/// Times the calls on the host's clock. The trial is made and verified in the first repetition, and then
/// kept, so a benchmark that is filtered out calls nothing.
template <class Trial, class... Arguments>
void add_trial(const std::string& name, effort how_much, Arguments... arguments) {
  const auto repetition = [=, trial = std::shared_ptr<Trial>(),
                           failure = std::string()](benchmark::State& state) mutable {
    try {
      if (!failure.empty()) throw std::runtime_error(failure);
      if (trial == nullptr) {
        trial = std::make_shared<Trial>(arguments...);
        cuguard::synchronize();
        (*trial)();
        cuguard::synchronize();
        if (!trial->correct()) throw std::runtime_error("wrong result");
      }
      if (how_much.calls > 1) (*trial)();  // Another benchmark has had the caches.
      cuguard::synchronize();
      for ([[maybe_unused]] auto _ : state) (*trial)();
      cuguard::synchronize();
    } catch (const std::exception& problem) {
      failure = problem.what();
      state.SkipWithError(failure.c_str());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), repetition)
      ->Iterations(how_much.calls)
      ->Repetitions(how_much.repetitions)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

/// Times one call of a new trial in each repetition, but not its making or its end. An untimed trial comes
/// first, which is verified and loads the kernels.
template <class Trial>
void add_fresh_trial(const std::string& name, int repetitions) {
  const auto repetition = [verified = false](benchmark::State& state) mutable {
    try {
      if (!verified) {
        Trial first;
        first();
        if (!first.correct()) throw std::runtime_error("wrong result");
        verified = true;
      }
      Trial trial;
      cuguard::synchronize();
      for ([[maybe_unused]] auto _ : state) trial();
    } catch (const std::exception& problem) {
      state.SkipWithError(problem.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), repetition)
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

/// Twins share their stream. It is never destroyed, since CUDA cannot be called after `main`.
inline cuguard::stream_ref blocking_stream() {
  static const auto* const shared = new cuguard::stream;
  return *shared;
}

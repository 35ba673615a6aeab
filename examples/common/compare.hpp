// Runs the two versions of an application and judges their results.
#pragma once

#include <cuguard/error.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

/// Prints and returns whether every element is within `tolerance` of the expected one. A NaN never is.
template <class T, class U>
bool agrees(const char* with, const std::vector<T>& result, const std::vector<U>& expected,
            double tolerance) {
  if (result.size() != expected.size()) {
    std::printf("  DIFFERS from %s: %zu values, not %zu\n", with, result.size(), expected.size());
    return false;
  }
  double largest = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const double got = result[i], wanted = expected[i], difference = std::abs(got - wanted);
    if (std::isnan(difference) || difference > tolerance) {
      std::printf("  DIFFERS from %s: value %zu is %.10g, not %.10g\n", with, i, got, wanted);
      return false;
    }
    largest = std::fmax(largest, difference);
  }
  std::printf("  agrees with %s: largest difference %g\n", with, largest);
  return true;
}

template <class Problem, class T>
using version = std::vector<T> (*)(const Problem&);

/// The exit status: 0 if the cuguard version gives no warning, is within `tolerance` of the reference, and
/// equals the raw version exactly.
template <class Problem, class T, class U>
int compare(const Problem& problem, version<Problem, T> run_raw, version<Problem, T> run_cuguard,
            const std::vector<U>& reference, double tolerance) {
  int warnings = 0;
  const auto previous = cuguard::set_warning_handler([&warnings](const cuguard::error& warning) {
    std::puts(warning.what());
    ++warnings;
  });
  const std::vector<T> result = run_cuguard(problem);
  cuguard::set_warning_handler(previous);

  std::printf("  %zu values with a sum of %.10g; %d warnings\n", result.size(),
              std::accumulate(result.begin(), result.end(), 0.0), warnings);
  const bool correct = agrees("the CPU reference", result, reference, tolerance);
  const bool same = agrees("the raw version", result, run_raw(problem), 0);
  return correct && same && warnings == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

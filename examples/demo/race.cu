// The last part of the demo: a kernel with raw pointers lacks a __syncthreads(), and still gives the right
// answer. Only the emulator finds races, so this part always runs there.
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <vector>

namespace {

constexpr int n = 128;

// Right whenever each thread happens to run after the one to its left.
__global__ void differences(int* out, const int* in) {
  __shared__ int tile[n];
  const unsigned i = threadIdx.x;
  tile[i] = in[i];
  // The mistake: no __syncthreads() here.
  out[i] = i == 0 ? 0 : tile[i] - tile[i - 1];
}

/// Returns whether the differences of the squares came out as the odd numbers.
bool gives_right_answer() {
  std::vector<int> squares, expected;
  for (int i = 0; i < n; ++i) {
    squares.push_back(i * i);
    expected.push_back(i == 0 ? 0 : 2 * i - 1);
  }
  const auto in = cuguard::to_device("in", squares);
  cuguard::device_buffer<int> out("out", n);
  cuguard::launch(differences, {1, n}, out, in);
  const bool is_right = cuguard::to_vector(out) == expected;
  if (is_right) std::printf("All %d results are right.\n", n);
  return is_right;
}

}  // namespace

int main() try {
  std::puts("\n4. A race that gives the right answer, on the emulator: a __syncthreads() is missing");
#if !CUGUARD_WATCHED
  std::puts("Skipped: this build does not check accesses.");
  return 77;
#endif
  std::vector<cuguard::errc> warnings;
  cuguard::set_warning_handler([&](const cuguard::error& warning) {
    std::puts(warning.what());
    warnings.push_back(warning.kind());
  });
  return gives_right_answer() && warnings == std::vector{cuguard::errc::data_race} ? 0 : 1;
} catch (const std::exception& e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 1;
}

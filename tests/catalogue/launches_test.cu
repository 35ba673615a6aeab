#include "support/expect.hpp"
#include "support/kernels.cuh"
#include "support/unseen.hpp"

#include <cstdlib>

namespace {

using namespace cuguard;
using support::entry;

__global__ void nothing() {}

TEST(Launches, Row31TheShapeIsOverALimit) {
  EXPECT_REFUSED(launch(nothing, {1, dim3(64, 32)}), bad_launch, "2048 threads", "limit is 1024",
                 "kernel nothing");
  EXPECT_REFUSED(launch(nothing, {0, 256}), bad_launch, "grid x is 0", "2147483647");
  EXPECT_REFUSED(launch(nothing, {{1, 65536}, 1}), bad_launch, "grid y is 65536", "65535");
  EXPECT_REFUSED(launch(nothing, {1, {1, 1, 65}}), bad_launch, "block z is 65", "64");
  EXPECT_REFUSED(launch(nothing, {1, 1, 49 << 10}), bad_launch, "50176 bytes", "49152",
                 "cudaFuncSetAttribute");
}

TEST(Launches, Row31NumbersAreNotNarrowed) {
  EXPECT_REFUSED(launch(nothing, {(1ULL << 32) + 1, 1}), bad_launch, "grid x is 4294967297", "2147483647");
  EXPECT_REFUSED(launch(nothing, {1, -32}), bad_launch, "block x is -32");
  EXPECT_REFUSED(launch(nothing, cover(1).shared(-4)), bad_launch, "-4 bytes");
  EXPECT_REFUSED(launch(nothing, cover(10, 0)), bad_launch, "block x is 0");
}

__global__ void hoard_registers(float* data, int rounds) {
  constexpr int held = 100;
  float values[held];
#pragma unroll
  for (int i = 0; i < held; ++i) values[i] = data[i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < held; ++i) values[i] *= values[(i + 37) % held];
  }
#pragma unroll
  for (int i = 0; i < held; ++i) data[i] = values[i];
}

TEST(Launches, Row31TooManyRegisters) {
#ifdef CUGUARD_EMULATOR
  GTEST_SKIP() << "only a GPU has registers";
#endif
  device_buffer<float> data(100);
  EXPECT_REFUSED(launch(hoard_registers, {1, 1024}, data, 1), bad_launch, "registers",
                 "__launch_bounds__(1024)");
}

TEST(Launches, Row32NothingIsCoveredByNoBlocks) {
  auto data = to_device(std::vector{5});
  launch(support::write_at<int>, cover(0), data, 0);
  launch(support::write_at<int>, cover({4, 0}).shared(16), data, 0);
  EXPECT_EQ(load(data), 5);
}

UNSEEN __global__ void crash(int* data) { data[1LL << 40] = 1; }

/// Exits with 0 if `expected` accepts what a copy after a crash throws.
template <class Check>
void crash_and_copy(Check expected) {
  std::vector<int> host(4);
  device_buffer<int> data(4);
  launch(support::iota<int>, {1, 4}, data);
  synchronize();
  const int line = __LINE__;
  const error e = support::caught([&] {
    launch(nothing, {1, 1});
    launch(crash, {1, 1}, data);
    download(host, data);
  });
  data.reset();
  const bool lost = e.context_lost() && e.status() == cudaErrorIllegalAddress && e.kind() == errc::cuda;
  std::fputs(e.what(), stderr);
  std::exit(lost && expected(e, line) && !support::says(e, {"iota"}) ? 0 : 1);
}

TEST(LaunchesDeathTest, Row34ACopyMeetsAnEarlierCrash) {
  const auto lists_launches = [](const error& e, int line) {
    return support::says(e, {"download only met the error", entry("launched", line + 2),
                             entry("launched", line + 3) + ", kernel crash", entry("detected", line + 4)});
  };
  EXPECT_EXIT(crash_and_copy(lists_launches), testing::ExitedWithCode(0), "an earlier kernel crashed");
}

TEST(LaunchesDeathTest, Row34BlockingLaunchesNameTheOne) {
  const auto names_one = [](const error& e, int line) {
    return support::says(e, {entry("launched", line + 3)}) && !support::says(e, {"kernel nothing"});
  };
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  EXPECT_EXIT(crash_and_copy(names_one), testing::ExitedWithCode(0), "kernel crash crashed");
  unsetenv("CUDA_LAUNCH_BLOCKING");
}

}  // namespace

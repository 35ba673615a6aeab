// Tests that fail on purpose, to show that each fails alone.
#include "scale.cuh"

#include <cuguard/gtest.hpp>

const bool listening = cuguard::gtest::install_listener();

namespace {

__global__ void crash() { __trap(); }

void scale_correctly() {
  auto x = cuguard::to_device("x", std::vector<float>{1});
  cuguard::launch(scale, cuguard::cover(1), x, 1, 2.0f);
  EXPECT_EQ(cuguard::load(x), 2.0f);
}

void download_unwritten() {
  const cuguard::device_buffer<float> x("x", 1);
  static_cast<void>(cuguard::to_vector(x));
}

}  // namespace

TEST(Faulty, OverrunsAndNeverWaits) {
  auto x = cuguard::to_device("x", std::vector<float>{1, 2, 3});
  cuguard::launch(scale, cuguard::cover(4), x, 4, 2.0f);
}

TEST(Faulty, PassesAfterAFault) { scale_correctly(); }

TEST(Faulty, OverrunsOnTwoStreams) {
  auto x = cuguard::to_device("x", std::vector<float>{1}), y = cuguard::to_device("y", std::vector<float>{1});
  const cuguard::stream first, second;
  cuguard::launch(scale, cuguard::cover(2).on(first), x, 2, 2.0f);
  cuguard::launch(scale, cuguard::cover(2).on(second), y, 2, 2.0f);
}

TEST(Faulty, PassesAfterTwoFaults) { scale_correctly(); }

TEST(Faulty, CausesAWarning) { download_unwritten(); }

TEST(Faulty, CausesTheSameWarning) { download_unwritten(); }

TEST(Faulty, IgnoresAFailedCall) { cudaSetDevice(-1); }

TEST(Faulty, PassesAfterAFailedCall) { scale_correctly(); }

TEST(Faulty, LosesTheContext) { cuguard::launch(crash, {1, 1}); }

TEST(Faulty, IsSkippedAfterThat) { scale_correctly(); }

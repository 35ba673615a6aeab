// Sizes and counts at which 32 bits, a fixed table or a lock would give out.
#include "support/expect.hpp"
#include "support/kernels.cuh"

namespace {

using namespace cuguard;

__global__ void number_the_end(device_span<unsigned char> data, device_ptr<const unsigned char> same) {
  const std::size_t i = data.size() - 1 - threadIdx.x;
  data[i] = static_cast<unsigned char>(same[i] + threadIdx.x);
}

__global__ void bump(device_span<unsigned char> data, int i) { ++data[i]; }

TEST(Scale, ABufferOfMoreThanTwoToThe32Elements) {
#ifdef CUGUARD_EMULATOR
  GTEST_SKIP() << "too large for a machine that has no GPU";
#endif
  constexpr std::size_t n = (std::size_t{1} << 32) + 1000;
  std::size_t free = 0;
  std::size_t total = 0;
  throw_on_error(cudaMemGetInfo(&free, &total));
  if (free < 3 * n) GTEST_SKIP() << "needs 13 GB on the GPU";

  device_buffer<unsigned char> a("a", n), b("b", n);
  fill(as<std::uint16_t>(a), 0x0201);
  copy(b, a);
  launch(number_the_end, {1, 3}, b, a);
  EXPECT_EQ(to_vector(b.subspan(n - 4, 4)), (std::vector<unsigned char>{1, 4, 2, 2}));
  EXPECT_EQ(load(b, 999), 2);

  launch(bump, {1, 1}, b,
         2'000'000'000);  // An `int` is within these bounds, though not below their low half.
  EXPECT_EQ(load(b, 2'000'000'000), 2);

  if (CUGUARD_CHECKS) {
    launch(bump, {1, 1}, b, -1);
    EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index -1 of \"b\"");
    launch(support::write_at<unsigned char>, {1, 1}, b, n);
    EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 4294968296 of \"b\" (4294968296 x");
  }
}

#if CUGUARD_CHECKS
__global__ void unguarded(device_span<int> data) { data[support::global_index()] = 1; }

TEST(Scale, AMillionThreadsFailAtOnce) {
  device_buffer<int> data("data", 1000);
  launch(unguarded, cover(1'001'000, 1000), data);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 1000 of \"data\"",
                "block (1,0,0), thread (0,0,0); 1000000 threads failed");
}

TEST(Scale, TenThousandFaultsInARow) {
  device_buffer<int> data(2);
  for (int index = 2; index < 10'002; ++index) {
    launch(support::write_at<int>, {1, 1}, data, index);
    ASSERT_EQ(support::caught_by_waiting().index(), index);
  }
  launch(support::iota<int>, {1, 2}, data);
  EXPECT_EQ(to_vector(data), (std::vector{0, 1}));
}

TEST(Scale, MoreKernelsFailThanTheMailboxHolds) {
  device_buffer<int> data(2);
  for (int i = 0; i < 200; ++i) support::write_at<int><<<1, 1>>>(data, 2);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "more than 64 launches failed");
}
#endif

}  // namespace

// Elements that nothing wrote, and ranges that are not as restricted as they say.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;
using support::entry;
using support::warnings_of;

__global__ void count_threads(device_span<int> bins) { atomicAdd(bins + threadIdx.x % 4, 1); }
__global__ void exchange_then_count(device_span<int> bins) {
  atomicExch(bins, 5);
  atomicAdd(bins, 1);
}

TEST(Unwritten, AnAtomicNeedsAValueToStartFrom) {
  device_buffer<int> bins("bins", 4);
  launch(count_threads, {1, 32}, bins);
  EXPECT_REPORT(caught_by_waiting(), uninitialized, "index 0 of \"bins\" (4 x int) is updated by an atomic",
                "32 threads failed, at indices 0 to 3");
  launch(exchange_then_count, {1, 1}, bins);
  EXPECT_EQ(load(bins), 6);
  fill(bins, 0);
  launch(count_threads, {1, 32}, bins);
  EXPECT_EQ(to_vector(bins), std::vector<int>(4, 8));
}

TEST(Unwritten, AWarningNamesTheLaunchThatWroteTheRest) {
  device_buffer<int> out("out", 8);
  launch(support::iota<int>, {1, 6}, out);
  const std::string launched = entry("launched", __LINE__ - 1);
  const auto warnings = warnings_of([&] { (void)to_vector(out); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], uninitialized, "2 elements of \"out\"", "index 6",
                launched + ", kernel support::iota<int>");
}

TEST(Unwritten, WhatALibraryLeftUnwrittenIsAWarningAtTheDownload) {
  constexpr int n = 1 << 21;
  device_buffer<float> out("out", n);
  throw_on_error(cudaMemset(out.data(), 0, (n - 1) * sizeof(float)));
  EXPECT_EQ(load(out, 5), 0);
  const auto warnings = warnings_of([&] { (void)to_vector(out); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], uninitialized, "1 element of \"out\"", "index 2097151", "data()");
}

TEST(Unwritten, ThePoisonIsDataIfATransferWroteItOrItIsAloneInMuchElse) {
  constexpr int n = 1 << 21;
  device_buffer<unsigned> out(n);
  throw_on_error(cudaMemset(out.data(), 0, n * sizeof(unsigned)));
  throw_on_error(cudaMemcpy(out.data() + 99, &detail::poison, sizeof(unsigned), cudaMemcpyDefault));
  fill(out.subspan(0, 4), detail::poison);
  const std::vector<unsigned> values = to_vector(out);
  EXPECT_EQ(values[0], detail::poison);
  EXPECT_EQ(values[99], detail::poison);
}

TEST(Unwritten, BorrowedMemoryCanBeDeclaredSo) {
  auto arena = to_device(std::vector<short>(20, 7));
  device_buffer<short> out(15);
  for (int round = 0; round < 2; ++round) {
    const device_span<short> page = borrow("page", arena.data() + 1, 15, unwritten);
    launch(support::iota<short>, {1, 9}, page);
    launch(support::assign<short>, {1, 15}, out, page);
    EXPECT_REPORT(caught_by_waiting(), uninitialized, "index 9 of \"page\"", entry("borrowed", __LINE__ - 3));
    fill(page, 1);
    launch(support::assign<short>, {1, 15}, out, page);
    EXPECT_EQ(to_vector(out), std::vector<short>(15, 1));
  }
  EXPECT_EQ(load(arena, 0), 7);
  EXPECT_EQ(load(arena, 16), 7);
  EXPECT_EQ(live_allocations().allocations.size(), 2U);
}

__global__ void restricted_copy(restrict_ptr<int> to, restrict_ptr<const int> from, restrict_ptr<const int>) {
  to[0] = from[0];
}

TEST(Restrict, OneRangeForTwoParametersIsAWarningIfOneIsMutable) {
  auto x = to_device("x", std::vector{1, 2, 3, 4});
  launch(restricted_copy, {1, 1}, x.subspan(0, 2), x.subspan(2, 2), x.subspan(2, 2));
  launch(restricted_copy, {1, 1}, x + 1, x + 3, nullptr);
  const auto warnings = warnings_of([&] { launch(restricted_copy, {1, 1}, x, x.subspan(3), nullptr); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], overlap, "arguments 1 and 2 of kernel restricted_copy", "\"x\"");
  EXPECT_EQ(to_vector(x), (std::vector{4, 4, 3, 4}));
}

}  // namespace
#endif

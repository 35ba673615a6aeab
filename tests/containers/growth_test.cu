// Buffers that grow and shrink, from cudaMalloc and pooled.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"
#include "support/kernels.cuh"

namespace {

using namespace cuguard;
using ints = std::vector<int>;

class Growth : public testing::TestWithParam<bool> {
 protected:
  template <class T = int>
  device_buffer<T> holding(const std::vector<T>& values) const {
    auto buffer = GetParam() ? device_buffer<T>("x", values.size(), s) : device_buffer<T>("x", values.size());
    upload(buffer, values, s);
    return buffer;
  }

  const stream s;
};

TEST_P(Growth, KeepsTheMemoryAndViewsWithinItsCapacity) {
  auto x = holding({1, 2});
  x.reserve(8);
  x.reserve(1);
  EXPECT_EQ(x.capacity(), 8U);
  const device_span<const int> before = x;
  x.append({3});
  x.resize(5, 4);
  x.resize(6);
  store(x, 5, 9);
  EXPECT_EQ(before.data(), std::as_const(x).data());
  EXPECT_EQ(to_vector(before), (ints{1, 2}));
  EXPECT_EQ(to_vector(x), (ints{1, 2, 3, 4, 4, 9}));
  EXPECT_EQ(live_allocations().allocations.at(0).size, 6U);

  x.resize(1);
  x.resize(2, {});
  EXPECT_EQ(to_vector(x), (ints{1, 0}));
  x.clear();
  EXPECT_TRUE(x && x.empty());
  EXPECT_EQ(before.data(), std::as_const(x).data());
  EXPECT_EQ(live_allocations().device_bytes, 8 * sizeof(int));
  EXPECT_EQ(x.name(), "x");
}

TEST_P(Growth, ResizesExactlyUntilItKeepsItsCapacity) {
  auto x = holding({1, 2, 3});
  x.resize(2);
  EXPECT_EQ(x.capacity(), 2U);
  x.resize(3, 7);
  EXPECT_EQ(x.capacity(), 3U);
  x.reserve(10);
  EXPECT_EQ(x.clone().capacity(), 3U);
  x.shrink_to_fit();
  EXPECT_EQ(x.capacity(), 3U);
  EXPECT_EQ(to_vector(x), (ints{1, 2, 7}));
}

TEST_P(Growth, AppendsEveryKindOfRange) {
  auto x = holding({1});
  const ints vector{2};
  host_buffer<int> pinned(1);
  pinned[0] = 3;
  x.append(vector);
  x.append(pinned);
  x.append(to_device(ints{4}));
  x.append({vector.data(), 1});
  x.append(ints{});
  EXPECT_EQ(to_vector(x), (ints{1, 2, 3, 4, 2}));
}

TEST_P(Growth, AppendsABufferToItself) {
  auto x = holding({1, 2});
  x.append(x);
  x.reserve(100);
  x.append(x);
  x.append(x.subspan(1, 1));
  EXPECT_EQ(to_vector(x), (ints{1, 2, 1, 2, 1, 2, 1, 2, 2}));
}

TEST_P(Growth, IsGeometric) {
  auto x = holding<char>({});
  int moves = 0;
  for (int i = 0; i < 100; ++i) {
    const std::size_t before = x.capacity();
    x.append({static_cast<char>(i)});
    moves += x.capacity() != before ? 1 : 0;
  }
  EXPECT_EQ(moves, 8);
  const std::vector<char> all = to_vector(x);
  for (std::size_t i = 0; i < 100; ++i) ASSERT_EQ(all.at(i), static_cast<char>(i));
}

TEST_P(Growth, ThatFailsChangesNothing) {
  auto x = holding({1, 2});
  const device_span<int> before = x;
  const device_buffer<int> nothing;
  const int* const on_device = std::as_const(x).data();
  EXPECT_REFUSED(x.reserve(-1), size_overflow, "negative");
  EXPECT_REFUSED(x.resize(-1, 0), size_overflow, "negative");
  EXPECT_REFUSED(x.append(nothing), unallocated, "the source of append");
  EXPECT_REFUSED(x.append({on_device, 1}), wrong_memory_space, "the source of append");
  EXPECT_THROW(x.reserve(1ULL << 45), out_of_memory);
  EXPECT_EQ(x.capacity(), 2U);
  EXPECT_EQ(to_vector(before), (ints{1, 2}));

  x.reserve(4);
  const int* const moved = std::as_const(x).data();
  EXPECT_REFUSED(x.append({moved, 1}), wrong_memory_space, "the source of append");
  EXPECT_EQ(to_vector(x), (ints{1, 2}));
  EXPECT_EQ(live_allocations().allocations.at(0).size, 2U);
}

#if CUGUARD_CHECKS
TEST_P(Growth, SpareCapacityIsOutOfBounds) {
  auto x = holding({1, 2});
  x.reserve(8);
  launch(support::write_at<int>, {1, 1}, x, 2);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 2 of \"x\" (2 x int)", "capacity");
  EXPECT_REFUSED(load(x, 2), out_of_bounds, "index 2");
}

TEST_P(Growth, ViewsGoStaleWhenItShrinksOrMoves) {
  auto x = holding({1, 2, 3});
  x.reserve(4);
  device_span<int> old = x;
  launch(support::iota<int>, cover(3).on(s), old);
  x.resize(2);
  const int line = __LINE__ - 1;
  EXPECT_EQ(to_vector(x), (ints{0, 1}));
  EXPECT_REFUSED(fill(old, 0), stale_view, support::entry("resized", line));
  support::write_at<int><<<1, 1>>>(old, 0);
  EXPECT_REPORT(support::caught_by_waiting(), stale_view, support::entry("resized", line));

  old = x;
  x.append({1, 2, 3});
  EXPECT_REFUSED(fill(old, 0), stale_view, "\"x\"");
}

TEST_P(Growth, RegrownElementsAreUnwrittenAndKeptOnesAreNot) {
  const auto poison = static_cast<int>(detail::poison);
  auto x = holding({poison, 2, 3});
  auto out = filled(3, 0);
  x.reserve(3);
  for (int round = 0; round < 2; ++round) {
    x.resize(1);
    x.resize(3);
    launch(support::assign<int>, cover(3), out, x);
    EXPECT_REPORT(support::caught_by_waiting(), uninitialized, "index 1 of \"x\"", "2 threads failed");
    fill(x.subspan(1), 5);
    launch(support::assign<int>, cover(3), out, x);
    EXPECT_EQ(to_vector(out), (ints{poison, 5, 5}));
  }
}

TEST_P(Growth, PassesOnWhatIsUnwritten) {
  auto x = holding({1});
  auto out = filled(2, 0);
  x.reserve(2);
  x.append(device_buffer<int>(1));
  launch(support::assign<int>, cover(2), out, x);
  EXPECT_REPORT(support::caught_by_waiting(), uninitialized, "index 1 of \"x\"");
}
#endif

INSTANTIATE_TEST_SUITE_P(Of, Growth, testing::Bool(),
                         [](const auto& each) { return each.param ? "Pooled" : "Plain"; });

TEST(GrowthFromNothing, Allocates) {
  device_buffer<int> reserved, appended, cleared;
  EXPECT_EQ(reserved.capacity(), 0U);
  reserved.reserve(4);
  EXPECT_TRUE(reserved && reserved.empty() && reserved.capacity() == 4);
  appended.append({1, 2});
  EXPECT_EQ(to_vector(appended), (ints{1, 2}));
  cleared.clear();
  cleared.shrink_to_fit();
  EXPECT_FALSE(cleared);
  cleared.resize(2, 3);
  EXPECT_EQ(to_vector(cleared), (ints{3, 3}));
}

TEST(PooledGrowth, WaitsForNothing) {
  const stream s(non_blocking);
  const auto grow = [&](device_buffer<int>& x) {
    launch(support::iota<int>, cover(2).on(s), x);
    x.append(x);
    x.resize(3);
    x.resize(5, 7);
    x.append({8});
    x.shrink_to_fit();
  };
  device_buffer<int> warm_up(2, s), x(2, s);
  grow(warm_up);
  {
    support::gate held;
    held.close(s);
    grow(x);
    EXPECT_EQ(cudaStreamQuery(s.get()), cudaErrorNotReady);
  }
  EXPECT_EQ(to_vector(x), (ints{0, 1, 0, 7, 7, 8}));
}

TEST(PooledGrowth, CanBeCaptured) {
  const stream s;
  auto x = filled(2, 1, s);
  x.reserve(4);
  const support::graph work(s, [&] {
    launch(support::iota<int>, cover(2).on(s), x);
    x.resize(1);
    x.append({5});
    x.resize(3, 6);
  });
  for (int replay = 0; replay < 2; ++replay) work.replay(s);
  EXPECT_EQ(to_vector(x, s), (ints{0, 5, 6}));
}

TEST(Filled, MakesAndFills) {
  const stream s;
  EXPECT_EQ(to_vector(filled(2, 1.5F)), std::vector<float>(2, 1.5F));
  EXPECT_EQ(to_vector(filled<double>("named", 2, 0, s)), std::vector<double>(2));
  EXPECT_EQ(filled("named", 1, 0).name(), "named");
  EXPECT_TRUE(filled(0, 7, s).empty());
  EXPECT_REFUSED((void)filled(-1, 0), size_overflow, "negative");

  auto pairs = filled<int2>(1, {1, 2}, {});
  pairs.resize(2, {0, 0});
  EXPECT_EQ(load(pairs, 0).y - load(pairs, 1).y, 2);
}

}  // namespace

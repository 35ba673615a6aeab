// Strided views, and the columns and windows of a matrix.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <climits>
#include <numeric>
#include <random>

namespace {

using namespace cuguard;
using ints = std::vector<int>;

static_assert(std::is_trivially_copyable_v<strided_span<int, 3>>);
static_assert(std::is_convertible_v<strided_span<int, 2>, strided_span<const int, 2>>);
static_assert(std::is_convertible_v<device_span<int>, strided_span<const int>>);
static_assert(std::is_convertible_v<pitched_buffer<int>&, strided_span<int, 2>>);
static_assert(!std::is_convertible_v<strided_span<const int>, strided_span<int>>);
static_assert(!std::is_convertible_v<strided_span<int>, device_span<int>>);
static_assert(!std::is_convertible_v<device_buffer<int>, strided_span<const int>>);

ints counting(std::size_t n, int first = 0) {
  ints values(n);
  std::iota(values.begin(), values.end(), first);
  return values;
}

[[maybe_unused]] constexpr int gather_line = __LINE__ + 2;
__global__ void gather(strided_span<int> out, strided_span<const int> in) {
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void gather_cube(device_mdspan<int, 3> out, strided_span<const int, 3> in) {
  out[threadIdx.z][threadIdx.y][threadIdx.x] = in[threadIdx.z][threadIdx.y][threadIdx.x];
}

TEST(Strided, StepsMayBePositiveNegativeOrZero) {
  const auto all = to_device("all", counting(10));
  device_buffer<int> out(3);
  launch(gather, {1, 3}, out, strided(all, 1, 3, 4));
  EXPECT_EQ(to_vector(out), (ints{1, 5, 9}));
  gather<<<1, 3>>>(out, strided(all, std::size_t{8}, short{3}, -4LL));
  EXPECT_EQ(to_vector(out), (ints{8, 4, 0}));
  EXPECT_EQ(to_vector(strided(all, 7, 3, 0)), (ints{7, 7, 7}));
  EXPECT_EQ(to_vector(strided(strided(all, 9, 5, -2), 4, 3, -2)), (ints{1, 5, 9}));
  EXPECT_EQ(to_vector(strided(all + 5, -1, 2, 3)), (ints{4, 7}));
  EXPECT_EQ(load(strided(all, 9, 5, -2), 1), 7);
  EXPECT_EQ(strided(all, 9, 5, -2).stride(0), -2);
  EXPECT_EQ(strided(all, 9, 5, -2).stride_bytes(0), -8);
  EXPECT_TRUE(strided(all, 10, 0, 1).empty());
  EXPECT_EQ(strided(all, 3, 1, LLONG_MIN).size(), 1u);
}

TEST(Strided, TheWholeIsCheckedWhenItIsMade) {
  device_buffer<int> all("all", 10);
  EXPECT_REFUSED(strided(all, 2, 3, 4), out_of_bounds, "the last of 3 strided elements");
  EXPECT_REFUSED(strided(all, 7, 3, -4), out_of_bounds, "(10 x int)");
  EXPECT_REFUSED(strided(all, 10, 1, 0), out_of_bounds, "index 10");
  EXPECT_REFUSED(strided(all, -1, 1, 1), out_of_bounds, "index -1");
  EXPECT_REFUSED(strided(all, 0, 5, 1LL << 62), out_of_bounds, "strided");
  EXPECT_REFUSED(strided(all, 0, 3, LLONG_MIN), out_of_bounds, "strided");
  EXPECT_REFUSED(strided(all, 0, -1, 1), size_overflow, "negative");
  EXPECT_REFUSED(load(strided(all, 0, 2, 2), 2), out_of_bounds, "index 2");
  EXPECT_REFUSED(strided(all, 0, 2, 2).extent(1), out_of_bounds, "axis 1");
  EXPECT_REFUSED(strided(all, 0, 2, 2)[0], wrong_memory_space, "device memory");
}

TEST(Strided, BorrowKeepsTheStrides) {
  auto all = to_device(counting(24));
  const auto cube = borrow("cube", all.data() + 3, {std::size_t{4}, 2, 2L}, {-1, 0, 12u});
  const ints expected{3, 15, 3, 15, 2, 14, 2, 14, 1, 13, 1, 13, 0, 12, 0, 12};
  device_buffer<int> out(16);
  launch(gather_cube, {1, {2, 2, 4}}, reshape(out, 4, 2, 2), cube);
  EXPECT_EQ(to_vector(out), expected);
  EXPECT_EQ(to_vector(cube), expected);

  const long extents[] = {3, 2};
  const int strides[] = {1, 3};
  EXPECT_EQ(to_vector(borrow("transposed", all.data(), extents, strides).column(1)), (ints{3, 4, 5}));
  EXPECT_EQ(to_vector(borrow("line", all.data(), {2}, {0})), (ints{0, 0}));
  EXPECT_FALSE(borrow("null", static_cast<int*>(nullptr), {2, 2}, {2, 1}));
  EXPECT_REFUSED(borrow("b", all.data(), {2, -2}, {2, 1}), size_overflow, "negative");
  EXPECT_REFUSED(borrow("b", all.data(), {5}, {1LL << 62}), size_overflow, "do not fit");
  EXPECT_REFUSED(borrow("b", all.data(), {1LL << 40, 1LL << 40}, {0, 0}), size_overflow, "do not fit");
}

TEST(Strided, AMatrixGivesColumnsAndWindows) {
  auto all = to_device("all", counting(20));
  const auto matrix = reshape(all, 4, 5);
  static_assert(decltype(matrix)::rank() == 2);
  EXPECT_EQ(to_vector(matrix.column(3)), (ints{3, 8, 13, 18}));
  const auto window = matrix.window({1, 2}, {2, std::size_t{3}});
  EXPECT_EQ(to_vector(window), (ints{7, 8, 9, 12, 13, 14}));
  EXPECT_EQ(to_vector(window.window({1, 1}, {1, 2})), (ints{13, 14}));
  EXPECT_EQ(window.stride(0), 5);
  EXPECT_EQ(window.stride(1), 1);
  EXPECT_EQ(to_vector(reshape(all, 2, 2, 5)[1][0]), counting(5, 10));
  EXPECT_EQ(to_vector(reshape(all + 4, 2, 2)), counting(4, 4));
  EXPECT_TRUE(matrix.window({4, 5}, {0, 0}).empty());
  EXPECT_REFUSED(matrix.column(5), out_of_bounds, "index 5 on axis 1");
  EXPECT_REFUSED(matrix.window({1, 3}, {2, 3}), out_of_bounds, "window from 3 to 6 on axis 1");
  EXPECT_REFUSED(matrix.window({-1, 0}, {2, 3}), out_of_bounds, "on axis 0");
  EXPECT_REFUSED(matrix.window({0, 0}, {2, -3}), size_overflow, "negative");
  EXPECT_REFUSED(as<int2>(matrix), misaligned, "alignment of 8");
  EXPECT_EQ(as<int2>(reshape(all, 5, 4)).extent(1), 2u);

  pitched_buffer<int3> odd(2, 1);
  ASSERT_NE(odd.pitch_bytes() % sizeof(int3), 0u);
  EXPECT_EQ(odd.span().column(0).stride_bytes(0), static_cast<std::ptrdiff_t>(odd.pitch_bytes()));
  EXPECT_REFUSED(odd.span().column(0).stride(0), misaligned, "no whole number");
  EXPECT_REFUSED(odd.span().stride(0), misaligned, "no whole number");
}

TEST(Strided, TransfersLeaveWhatLiesBetweenTheRows) {
  auto all = to_device(ints(12, 0));
  const auto matrix = reshape(all, 3, 4);
  fill(matrix.window({0, 1}, {2, 2}), 7);
  fill(matrix.column(0), -1);
  upload(matrix.window({1, 2}, {2, 1}), ints{4, 5});
  copy(matrix.column(3), matrix.column(2));
  EXPECT_EQ(to_vector(all), (ints{-1, 7, 7, 7, -1, 7, 4, 4, -1, 0, 5, 5}));
  copy(matrix.window({0, 0}, {3, 2}), matrix.window({0, 2}, {3, 2}));
  const ints after{7, 7, 7, 7, 4, 4, 4, 4, 5, 5, 5, 5};
  EXPECT_EQ(to_vector(all), after);

  EXPECT_REFUSED(copy(matrix.window({0, 0}, {2, 2}), matrix.window({1, 1}, {2, 2})), overlap, "copy");
  EXPECT_REFUSED(copy(matrix.column(0), matrix.row(1).first(3)), overlap, "copy");
  EXPECT_REFUSED(upload(strided(all, 0, 2, 0), ints(2)), overlap, "stride of 0");
  EXPECT_REFUSED(upload(matrix.column(0), ints(4)), size_mismatch, "upload");
  EXPECT_EQ(to_vector(all), after);
}

TEST(Strided, TransfersOfAnyStridesAgreeWithALoop) {
  std::mt19937 random(14);
  const stream s;
  auto all = to_device(counting(512));
  for (int round = 0; round < 100; ++round) {
    // The axes come in any order and direction, with or without gaps, and never share an element.
    int order[] = {0, 1, 2};
    std::shuffle(order, order + 3, random);
    int extents[3], strides[3], first = 0, span = 1;
    for (const int axis : order) {
      extents[axis] = 1 + static_cast<int>(random() % 4);
      span += static_cast<int>(random() % 2);
      strides[axis] = random() % 2 == 0 ? span : -span;
      if (strides[axis] < 0) first += (extents[axis] - 1) * span;
      span *= extents[axis];
    }
    const auto view = borrow("view", all.data() + first, extents, strides);
    const ints values = counting(view.size(), 1000);
    ints expected(all.size(), -1);
    for (int i = 0; i < static_cast<int>(values.size()); ++i) {
      const int at = first + i / extents[2] / extents[1] * strides[0] +
                     i / extents[2] % extents[1] * strides[1] + i % extents[2] * strides[2];
      expected.at(static_cast<std::size_t>(at)) = 1000 + i;
    }

    fill(all, -1);
    round % 2 == 0 ? upload(view, values, s) : upload_async(view, values, s);
    ASSERT_EQ(to_vector(all, s), expected) << round;
    ASSERT_EQ(to_vector(view), values) << round;
    device_buffer<int> packed(view.size());
    copy(packed, view);
    ASSERT_EQ(to_vector(packed), values) << round;
    fill(view, 0x01020304);
    for (int& x : expected) x = x < 0 ? x : 0x01020304;
    ASSERT_EQ(to_vector(all), expected) << round;
  }
}

TEST(Strided, AGraphFillsAndCopiesColumns) {
  const stream s;
  device_buffer<int> all(4);
  const auto matrix = reshape(all, 2, 2);
  const support::graph graph(s, [&] {
    fill_async(matrix.column(0), 258, s);
    copy_async(matrix.column(1), matrix.column(0), s);
  });
  graph.replay(s);
  EXPECT_EQ(to_vector(all, s), ints(4, 258));
}

#if CUGUARD_CHECKS
TEST(Strided, AKernelsAccessIsChecked) {
  auto all = to_device("all", counting(10));
  device_buffer<int> out(4);
  launch(gather, {1, 4}, out, strided(all, 0, 3, 2));
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 3 on axis 0 of \"all\" (extent 3)",
                support::entry("at", gather_line), support::entry("launched", __LINE__ - 2));

  const auto stale = strided(all, 0, 3, 2);
  all.reset();
  EXPECT_REFUSED(launch(gather, {1, 3}, out, stale), stale_view, "\"all\"");
  gather<<<1, 3>>>(out, stale);
  EXPECT_REPORT(support::caught_by_waiting(), stale_view, "\"all\"");
  EXPECT_REFUSED(reshape(out + 1, 2, 2), out_of_bounds, "elements 1 to 5");
}

TEST(Strided, WhatLiesBetweenTheRowsStaysUnwritten) {
  const auto source = to_device(counting(3));
  for (int way = 0; way < 4; ++way) {
    device_buffer<int> all("all", 12);
    device_buffer<int> out(3);
    const auto matrix = reshape(all, 3, 4);
    if (way == 0) fill(matrix.window({0, 0}, {3, 1}), 1);
    if (way == 1) upload(matrix.column(0), counting(3));
    if (way == 2) copy(matrix.column(0), source);
    if (way == 3) launch(gather, {1, 3}, matrix.column(0), source);
    copy(matrix.column(1), matrix.column(0));
    EXPECT_TRUE(support::warnings_of([&] { (void)to_vector(matrix.window({0, 0}, {3, 2})); }).empty());
    launch(gather, {1, 3}, out, matrix.column(1));
    synchronize();
    launch(gather, {1, 1}, out, strided(matrix.column(2), 1, 2, -1));
    EXPECT_REPORT(support::caught_by_waiting(), uninitialized, "this is element 6 of \"all\"");
  }
}

TEST(Strided, DownloadingAnUnwrittenColumnWarns) {
  device_buffer<int> all("all", 12);
  fill(reshape(all, 3, 4).column(0), 1);
  const auto warnings = support::warnings_of([&] { (void)to_vector(reshape(all, 3, 4).column(1)); });
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_REPORT(warnings[0], uninitialized, "\"all\"");
}

struct window_holder {
  device_mdspan<int, 2> window;
};

__global__ void clear_corner(window_holder holder) { holder.window(0, 0) = 0; }

TEST(Strided, OnlySharedElementsConflictAcrossStreams) {
  support::preload(gather, clear_corner);
  const stream a(non_blocking), b(non_blocking);
  auto all = to_device("all", counting(16));
  const auto matrix = reshape(all, 4, 4);
  const auto while_a_is_held = [&](auto body) {
    return support::warnings_of([&] {
      {
        support::gate gate;
        gate.close(a);
        body();
        cudaStreamSynchronize(b.get());
      }
      synchronize();
    });
  };
  EXPECT_TRUE(while_a_is_held([&] {
                fill_async(matrix.column(0), 0, a);
                launch(clear_corner, {1, 1, 0, a}, window_holder{matrix.window({0, 0}, {4, 1})});
                fill_async(matrix.window({0, 1}, {4, 2}), 0, b);
                launch(gather, {1, 4, 0, b}, matrix.column(3), matrix.column(2));
              }).empty());
  EXPECT_REPORT(support::caught([&] {
                  while_a_is_held([&] {
                    fill_async(matrix.column(1), 0, a);
                    fill_async(matrix.window({2, 1}, {2, 2}), 0, b);
                  });
                }),
                unordered, "some elements of \"all\"");
}
#endif

}  // namespace

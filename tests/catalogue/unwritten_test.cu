// Elements that nothing wrote.
#include "support/expect.hpp"
#include "support/kernels.cuh"
#include "support/unseen.hpp"

#include <cuda_fp16.h>

#include <cmath>

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::assign;
using support::caught_by_waiting;
using support::entry;
using support::warnings_of;

constexpr int gather_line = __LINE__ + 2;
__global__ void gather(device_span<int> out, device_span<const int> from, device_span<const int> indices) {
  const int index = indices[threadIdx.x];
  out[threadIdx.x] = from[index];
}

TEST(Unwritten, Row40AKernelReadsItAheadOfTheFaultThatFollows) {
  const auto from = to_device(std::vector{1, 2});
  device_buffer<int> out(8), indices("indices", 8);
  const std::string allocated = entry("allocated", __LINE__ - 1);
  fill(indices.subspan(0, 5), 1);
  launch(gather, {1, 8}, out, from, indices);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, uninitialized, "index 5 of \"indices\" (8 x int)", entry("at", gather_line),
                "3 threads failed", allocated);
  EXPECT_EQ(e.index(), 5);
}

template <class T>
void expect_resize_leaves_the_tail_unwritten() {
  const stream s;
  const auto zeros = to_device(std::vector<T>(32));
  device_buffer<T> in(40, s), out(64);
  launch(assign<T>, {1, 32}, in.subspan(0, 32), zeros);
  in.resize(64);
  assign<T><<<1, 64>>>(out, in);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, uninitialized, "32 threads failed");
  EXPECT_EQ(e.index(), 32);
}

TEST(Unwritten, Row40ForElementsOfAnySize) {
  expect_resize_leaves_the_tail_unwritten<char>();
  expect_resize_leaves_the_tail_unwritten<short>();
  expect_resize_leaves_the_tail_unwritten<uchar3>();
  expect_resize_leaves_the_tail_unwritten<double>();
  expect_resize_leaves_the_tail_unwritten<float3>();
}

__global__ void read_cell(device_span<float> out, device_mdspan<const float, 2> m) { out[0] = m(2, 1); }

TEST(Unwritten, Row40InAPitchedBuffer) {
  pitched_buffer<float> image("image", 3, 5);
  device_buffer<float> out(1);
  fill(image.span().row(0), 1.0F);
  launch(read_cell, {1, 1}, out, image);
  EXPECT_REPORT(caught_by_waiting(), uninitialized, "index 11 of \"image\"", "row 2 of");
}

TEST(Unwritten, Row41TheUntouchedBufferIsDownloaded) {
  device_buffer<int> given(100), meant("meant", 100);
  launch(support::iota<int>, cover(100), given);
  const auto warnings = warnings_of([&] { return to_vector(meant); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], uninitialized, "100 elements of \"meant\"", entry("at", __LINE__ - 2));
}

__global__ void forgets_the_block(device_span<float> out) { out[threadIdx.x] = 1; }

TEST(Unwritten, Row42OnlyTheFirstBlockIsWritten) {
  const stream s;
  device_buffer<float> out("out", 1024);
  host_buffer<float> host(1024);
  launch(forgets_the_block, {4, 256}, out);
  const auto warnings = warnings_of([&] {
    download(host.subspan(0, 256), out.subspan(0, 256));
    download(host, out);
    download_async(host, out, s);
    s.synchronize();
  });
  ASSERT_EQ(warnings.size(), 2U);
  for (const error& w : warnings) {
    EXPECT_REPORT(w, uninitialized, "768 elements of \"out\" (1024 x float)", "the first at index 256");
  }
}

template <class T>
__global__ void accumulate(device_span<T> sum) {
  sum[threadIdx.x] = sum[threadIdx.x] + T(1.0F);
}

template <class T>
void expect_fresh_is_nan() {
  device_buffer<T> sum(3);
  launch(accumulate<T>, {1, 3}, sum);
  for (const T value : to_vector(sum)) EXPECT_TRUE(std::isnan(static_cast<float>(value)));
}

TEST(Unwritten, Row43FreshFloatsAreNan) {
  const auto warnings = support::warnings_of([] {
    expect_fresh_is_nan<float>();
    expect_fresh_is_nan<double>();
    expect_fresh_is_nan<__half>();
  });
  // Only the emulator can tell a read through a mutable view from a write.
  EXPECT_EQ(warnings.size(), EMULATOR_SEES_ACCESSES ? 1U : 0U);
}

}  // namespace
#endif

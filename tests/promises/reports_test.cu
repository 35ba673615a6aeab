// A report says all that is known, and no more.
#include "support/expect.hpp"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;
using support::entry;
using support::place;
using support::says;

constexpr int two_line = __LINE__ + 3;
__global__ void two_mistakes(device_span<float> a, device_span<float> b) {
  const int i = static_cast<int>(threadIdx.x);
  if (i == 0) a[i - 1] = 0;
  if (i > 0) b[i + 100] = 0;
}

TEST(Reports, EachLineAndBufferHasItsOwnCountAndRange) {
  device_buffer<float> a("a", 8), b("b", 8);
  launch(two_mistakes, {1, 32}, a, b);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index -1 of \"a\"", entry("at", two_line),
                "; 1 thread failed\n",
                "also       out of bounds: index 101 of \"b\" (8 x float), at " + place(two_line + 1) +
                    "; 31 threads failed, at indices 101 to 131");
}

__global__ void one_buffer_each(device_span<const device_span<int>> all) { all[threadIdx.x][1] = 0; }

TEST(Reports, EightPlacesAreListedAndTheRestAreAdmitted) {
  std::vector<device_buffer<int>> buffers;
  std::vector<device_span<int>> views;
  views.reserve(12);
  for (int i = 0; i < 12; ++i) views.push_back(buffers.emplace_back(1));
  const auto table = to_device(views);
  launch(one_buffer_each, {1, 12}, table);
  const std::string text = caught_by_waiting().what();
  std::size_t places = 0;
  for (auto at = text.find("index 1 of"); at != std::string::npos; at = text.find("index 1 of", at + 1))
    ++places;
  EXPECT_EQ(places, 8U);
  EXPECT_NE(text.find("at more lines than the 8"), std::string::npos) << text;
}

__global__ void shifted(device_span<int> out, device_span<const int> in) {
  out[threadIdx.x] = in[threadIdx.x + 1];
}

TEST(Reports, WhatTheEndedThreadsLeftUnwrittenIsNoFurtherMistake) {
  const auto in = to_device("in", std::vector<int>(8));
  device_buffer<int> middle("middle", 8), out("out", 8), untouched("untouched", 8);
  support::preload(shifted, support::assign<int>);
  launch(support::dawdle<>, {1, 1});
  launch(shifted, {1, 8}, middle, in);
  launch(support::assign<int>, {1, 8}, out, middle);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "index 8 of \"in\"");
  EXPECT_FALSE(says(e, {"nothing wrote"}));
  EXPECT_EQ(to_vector(middle)[6] + to_vector(out)[6], 0);

  launch(support::assign<int>, {1, 8}, out, untouched);
  EXPECT_REPORT(caught_by_waiting(), uninitialized, "\"untouched\"");
}

__global__ void strided(device_span<int> slots) { slots[threadIdx.x % 2 == 0 ? threadIdx.x + 1 : 0] = 1; }

TEST(Reports, OnePastTheEndIsSaidOnlyIfThatIsAll) {
  device_buffer<int> slots("slots", 3);
  launch(strided, {1, 128}, slots);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "at indices 3 to 127");
  EXPECT_FALSE(says(e, {"one past"}));
  launch(support::write_at<int>, {1, 1}, slots, 3);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "one past the end", "write a + n");
}

__global__ void in_tile(int y, int x) {
  __shared__ float tile[16][17];
  checked(tile)[y][x] = 1;
}

TEST(Reports, ASharedArrayIsNamedWithItsShapeAndAxis) {
  launch(in_tile, {1, 1}, 16, 0);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds,
                "index 16 on axis 0 of a shared array (16 x 17 x float; extent 16)");
  launch(in_tile, {1, 1}, 3, 20);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds,
                "index 20 on axis 1 of a shared array (16 x 17 x float; extent 17)");
}

__global__ void flat_image(device_span<int> image, unsigned width) {
  image[(blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
__global__ void shaped_image(device_mdspan<int, 2> image) {
  image(blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x) = 1;
}

TEST(Reports, ALaunchInTwoDimensionsIsToldToGuardItsIndices) {
  device_buffer<int> image("image", 30 * 30);
  launch(flat_image, cover({30, 30}), image, 30);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "the launch has 1024 threads for 900 elements");
  launch(shaped_image, cover({30, 30}), reshape(image, 30, 30));
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "the launch has 32 threads along x for 30 elements");
}

__device__ device_span<int> saved;
__global__ void save(device_span<int> view) { saved = view; }
__global__ void use_saved(int i) { saved[i] = 1; }

TEST(Reports, ALaunchThatMayBeInnocentIsOnlyProbable) {
  launch(in_tile, {1, 1}, 0, 0);
  in_tile<<<1, 1>>>(99, 0);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "launched   probably " + place(__LINE__ - 2));

  device_buffer<int> data(8);
  launch(save, {1, 1}, data);
  launch(use_saved, {1, 1}, 8);
  const int line = __LINE__;
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "probably " + place(line - 2), "or " + place(line - 1));
}

__global__ void scatter(device_span<int> out, device_span<const int> where) { out[where[threadIdx.x]] = 1; }

TEST(Reports, EachReplayOfAGraphHasItsOwnAfterARawWait) {
  const stream s;
  device_buffer<int> out(4), where(4);
  const support::graph graph(s, [&] { launch(scatter, {1, 4, 0, s}, out, where); });
  for (int replay = 0; replay < 4; ++replay) {
    int indices[4] = {};
    indices[replay] = 100 + replay;
    upload_async(where, indices, s);
    graph.replay(s);
    throw_on_error(cudaStreamSynchronize(s.get()));
    EXPECT_EQ(support::caught([] { throw_if_faulted(); }).index(), 100 + replay);
  }
}

TEST(Reports, ANoteThatHasNotWhollyArrivedDoesNotMatchItsSeal) {
  detail::fault_message note{};
  note.line = 12;
  const std::uint32_t seal = detail::seal_of(note);
  EXPECT_NE(seal, 0U);
  for (std::size_t i = 0; i < sizeof note; ++i) {
    detail::fault_message torn = note;
    reinterpret_cast<unsigned char*>(&torn)[i] ^= 0x80;
    EXPECT_NE(detail::seal_of(torn), seal) << "byte " << i;
  }
}

}  // namespace
#endif

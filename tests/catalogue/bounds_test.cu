#include "support/expect.hpp"
#include "support/kernels.cuh"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;
using support::entry;
using support::global_index;
using support::place;

constexpr int saxpy_line = __LINE__ + 3;
__global__ void saxpy(device_span<float> y, device_span<const float> x, float a) {
  const int i = global_index();
  y[i] += a * x[i];
}

TEST(Bounds, Row20NoGuardGivesTheWholeReport) {
  const int first = __LINE__;
  device_buffer<float> x("x", 90), y("y", 90);
  for (device_buffer<float>* each : {&x, &y}) fill(*each, 1.0F);
  launch(saxpy, cover(y.size()), y, x, 3.0F);
  const error e = support::caught([&] { return to_vector(y); });

  EXPECT_EQ(e.what(), "cuguard: out of bounds: index 90 of \"x\" (90 x float)" + entry("at", saxpy_line) +
                          ", block (0,0,0), thread (90,0,0); 166 threads failed, at indices 90 to 255" +
                          entry("launched", first + 3) + ", kernel saxpy, 1 block of 256 threads, device 0" +
                          entry("allocated", first + 1) + entry("detected", first + 4) +
                          "\n  hint       the launch has 256 threads for 90 elements: guard the index");
  EXPECT_EQ(e.kind(), errc::out_of_bounds);
  EXPECT_EQ(e.index(), 90);
  EXPECT_EQ(e.extent(), 90U);
  EXPECT_FALSE(e.context_lost());
}

constexpr int scatter_line = __LINE__ + 5;
__global__ void scatter(device_span<int> out, device_span<const int> in, device_ptr<int> next, int width) {
  const int value = in[global_index()];
  for (int bucket = 0; bucket < 4; ++bucket) {
    const bool belongs = value >= bucket * width && value <= (bucket + 1) * width;
    if (belongs) out[atomicAdd(&*next, 1)] = value;
  }
}

TEST(Bounds, Row21BoundaryValuesGoIntoTwoBuckets) {
  const auto in = to_device(std::vector{3, 10, 25, 38});
  auto next = to_device(std::vector{0});
  device_buffer<int> out("sorted", 4);
  launch(scatter, {1, 4}, out, in, next, 10);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 of \"sorted\" (4 x int)", place(scatter_line),
                "1 thread failed");
}

constexpr int stencil_line = __LINE__ + 3;
__global__ void stencil(device_ptr<float> out, device_ptr<const float> in) {
  const int i = global_index();
  out[i] = in[i - 1];
}

TEST(Bounds, Row22AStencilReadsBeforeTheStart) {
  const auto in = to_device("in", std::vector<float>(64));
  device_buffer<float> out(64);
  launch(stencil, {2, 32}, out, in);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "index -1 of \"in\"",
                place(stencil_line) + ", block (0,0,0), thread (0,0,0)");
  EXPECT_EQ(e.index(), -1);
}

__global__ void write_row(device_span<char> image, unsigned row, unsigned width) {
  image[static_cast<int>(row * width)] = 1;
}

TEST(Bounds, Row22AProductWrapsAnInt) {
  device_buffer<char> image("image", 100);
  launch(write_row, {1, 1}, image, 50'000U, 50'000U);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index -1794967296 of", "32-bit");
}

TEST(Bounds, Row23AWildIndexLandsInAnotherBuffer) {
  device_buffer<int> mine("mine", 128);
  const auto theirs = to_device(std::vector<int>(128, 7));
  const auto address = [](const int* p) { return reinterpret_cast<std::intptr_t>(p); };
  const long long index = (address(theirs.data()) - address(mine.data())) / 4;
  launch(support::write_at<int>, {1, 1}, mine, index);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index " + std::to_string(index) + " of \"mine\"");
  EXPECT_EQ(to_vector(theirs), std::vector<int>(128, 7));
}

}  // namespace
#endif

#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cstdlib>
#include <utility>

namespace {

using namespace cuguard;

__global__ void add_bias(device_span<float> out, device_ptr<const float> bias,
                         device_span<const float> scale) {
  out[0] = (bias ? bias[0] : 0.0F) + (scale != nullptr ? scale[0] : 100.0F);
}

TEST(Launch, OptionalViewsTakeNullInEverySpelling) {
  device_buffer<float> out(1);
  const auto two = to_device(std::vector{2.0F});
  launch(add_bias, {1, 1}, out, nullptr, NULL);
  EXPECT_EQ(load(out), 100.0F);
  launch(add_bias, {1, 1}, out, two, {});
  EXPECT_EQ(load(out), 102.0F);
  add_bias<<<1, 1>>>(out, NULL, two);
  EXPECT_EQ(load(out), 2.0F);
}

struct point {
  int x, y;
};

__global__ void convert(device_span<double> out, double real, point p, std::pair<int, char> pair) {
  out[0] = real + p.x * p.y + pair.first;
}

TEST(Launch, ArgumentsConvertToTheKernelsOwnTypes) {
  device_buffer<double> out(1);
  launch(convert, {1, 1}, out, 1, {2, 3}, {10, 'a'});
  EXPECT_EQ(load(out), 17.0);
}

template <class Body>
__global__ void for_each(Body body) {
  body(support::global_index());
}

void square_indices(device_span<int> out) {
  const auto body = [=] __host__ __device__(int i) { out[i] = i * i; };
  launch(for_each<decltype(body)>, {1, out.size()}, body);
}

TEST(Launch, ALambdaCapturesViews) {
  device_buffer<int> out(4);
  square_indices(out);
  EXPECT_EQ(to_vector(out), (std::vector{0, 1, 4, 9}));
}

TEST(Launch, CoverRoundsUp) {
  EXPECT_EQ(cover(1).grid.x, 1U);
  EXPECT_EQ(cover(256).grid.x, 1U);
  EXPECT_EQ(cover(257U).grid.x, 2U);
  EXPECT_EQ(cover(1LL << 33, 1024).grid.x, 1U << 23);
  const stream s;
  const launch_config config = cover(100, 32).shared(64).on(s);
  EXPECT_EQ(config.grid.x, 4U);
  EXPECT_EQ(config.block.x, 32U);
  EXPECT_EQ(config.shared_bytes, 64U);
  EXPECT_EQ(config.stream.get(), s.get());
}

TEST(Launch, AnOlderErrorStaysTheUsers) {
  device_buffer<int> out(1);
  launch(support::iota<int>, {1, 1}, out);
  EXPECT_NE(cudaSetDevice(-1), cudaSuccess);
  launch(support::iota<int>, {1, 1}, out);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

__global__ void ignore(int*) {}

TEST(Warnings, TheEnvironmentThrowsOrDropsThem) {
  auto* const nowhere = reinterpret_cast<int*>(0x1000);
  setenv("CUGUARD_WARNINGS", "error", 1);
  EXPECT_REFUSED(launch(ignore, {1, 1}, nowhere), unallocated, "points to no allocation");
  setenv("CUGUARD_WARNINGS", "off", 1);
  EXPECT_TRUE(support::warnings_of([&] { launch(ignore, {1, 1}, nowhere); }).empty());
  unsetenv("CUGUARD_WARNINGS");
}

}  // namespace

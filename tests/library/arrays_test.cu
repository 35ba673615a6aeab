// Multidimensional views, pitched and managed memory, and symbols.
#include "support/expect.hpp"

#include <array>
#include <numeric>

namespace {

using namespace cuguard;

static_assert(std::is_trivially_copyable_v<device_mdspan<int, 3>>);
static_assert(std::is_convertible_v<pitched_buffer<int>&, device_mdspan<const int, 2>>);
static_assert(!std::is_convertible_v<pitched_buffer<int>&, device_span<int>>);
static_assert(!std::is_convertible_v<pitched_buffer<int>&, device_ptr<int>>);

__global__ void number_cells(device_mdspan<int, 3> cells) {
  cells(blockIdx.x, threadIdx.y, threadIdx.x) =
      static_cast<int>(blockIdx.x * 100 + threadIdx.y * 10 + threadIdx.x);
}

TEST(Arrays, ReshapeIsRowMajor) {
  device_buffer<int> flat(12);
  const auto cells = reshape(flat, 2, 2U, 3L);
  EXPECT_EQ(cells.extent(2), 3U);
  launch(number_cells, {2, {3, 2}}, cells);
  EXPECT_EQ(to_vector(cells), (std::vector{0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, 112}));
}

TEST(Arrays, ExtentsMustFit) {
  device_buffer<int> flat(12);
  EXPECT_REFUSED(reshape(flat, 5, 5), size_mismatch, "need 25 elements", "12 x int");
  EXPECT_REFUSED(reshape(flat, -3, -4), size_overflow, "-3");
  EXPECT_REFUSED(reshape(flat, 1ULL << 32, 1ULL << 32), size_overflow, "4294967296");
  EXPECT_REFUSED(reshape(flat, 3, 4).extent(2), out_of_bounds, "axis 2");
  EXPECT_REFUSED(reshape(flat, 3, 4)(0, 0) = 1, wrong_memory_space, "device memory");
}

using rgb = std::array<float, 3>;

struct pixel {
  float r, g, b;
};

__global__ void paint(device_mdspan<pixel, 2> image) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < image.extent(0) && x < image.extent(1)) image(y, x).g = static_cast<float>(y * 100 + x);
}

TEST(Arrays, APitchNeedNotBeAMultipleOfTheElement) {
  pitched_buffer<pixel> image(20, 33);
  fill(image, {1, 2, 3});
  launch(paint, cover({33, 20}), image);
  const std::vector<pixel> pixels = to_vector(image);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t number = i / 33 * 100 + i % 33;
    ASSERT_EQ((rgb{pixels[i].r, pixels[i].g, pixels[i].b}), (rgb{1, static_cast<float>(number), 3}));
  }
}

TEST(Arrays, CopiesKeepEachSidesPitchAndNeedEqualShapes) {
  auto dense = to_device(std::vector{1, 2, 3, 4, 5, 6});
  pitched_buffer<int> a(2, 3), transposed("transposed", 3, 2);
  copy(a, reshape(dense, 2, 3));
  auto b = a.clone();
  fill(dense, 0);
  copy(dense, b);
  EXPECT_EQ(to_vector(dense), (std::vector{1, 2, 3, 4, 5, 6}));
  EXPECT_REFUSED(copy(transposed, a), size_mismatch, "\"transposed\", 3 x 2 x int", "2 x 3 x int");
  b.resize(2, 2);
  EXPECT_EQ(to_vector(b), (std::vector{1, 2, 4, 5}));
}

__global__ void twice(device_span<int> data) { data[threadIdx.x] *= 2; }

TEST(Arrays, ManagedMemoryServesBothSides) {
  managed_buffer<int> data(3);
  const host_span<int> on_host = data;
  std::iota(on_host.begin(), on_host.end(), 1);
  launch(twice, {1, 3}, data);
  synchronize();
  EXPECT_EQ(data[2], 6);
  upload(data.subspan(0, 1), std::vector{9});
  EXPECT_EQ(to_vector(data), (std::vector{9, 4, 6}));
}

__constant__ int weights[2][2];
__device__ int total;

__global__ void add_weights() { total = checked(weights)(0, 1) + checked(weights)(1, 0); }

TEST(Arrays, SymbolsTakeTransfers) {
  upload(symbol(weights), std::vector{1, 20, 300, 4000});
  launch(add_weights, {1, 1});
  EXPECT_EQ(load(symbol(total)), 320);
  EXPECT_REFUSED(upload(symbol(weights), std::vector{1}), size_mismatch, "4 x int");
  int on_the_host = 0;
  EXPECT_REFUSED(symbol(on_the_host), wrong_memory_space, "neither __constant__ nor __device__");
}

}  // namespace

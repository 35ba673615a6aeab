#include "support/expect.hpp"

#include <cstdint>

namespace {

using namespace cuguard;

TEST(Sizes, Row14BytesGivenAsACount) {
  device_buffer<int> device("ints", 100);
  std::vector<int> host(400);
  EXPECT_REFUSED(upload(device, {host.data(), 400}), size_mismatch, "\"ints\", 100 x int", "400 x int",
                 "bytes");
}

TEST(Sizes, Row14ACopyIntoASmallerBufferChangesNothing) {
  auto small = to_device(std::vector<double>(50, 1.0));
  const auto large = to_device(std::vector<double>(100, 2.0));
  EXPECT_REFUSED(copy(small, large), size_mismatch, "50 x double", "100 x double");
  EXPECT_EQ(to_vector(small), std::vector<double>(50, 1.0));
}

TEST(Sizes, Row14ADownloadDoesNotResizeItsVector) {
  const auto data = to_device(std::vector{1});
  std::vector<int> host;
  EXPECT_REFUSED(download(host, data), size_mismatch, "0 x int", "to_vector");
}

TEST(Sizes, Row16AByteOffsetIsUsedAsAnElementOffset) {
  device_buffer<float> data("data", 20);
  EXPECT_REFUSED(data.subspan(10 * sizeof(float), 10), out_of_bounds,
                 "elements 40 to 50 of \"data\" (20 x float)");
  const device_span<float> view = data;
  EXPECT_REFUSED(view.subspan(40, 10), out_of_bounds, "elements 40 to 50", "20 x float");
  EXPECT_REFUSED(view.subspan(-1, 2), out_of_bounds, "elements -1 to 1");
  EXPECT_REFUSED(view.subspan(5, SIZE_MAX), out_of_bounds, "elements 5 to");
  EXPECT_REFUSED(view.last(21), out_of_bounds, "elements 0 to 21");
  EXPECT_REFUSED(store(data, 20, 0), out_of_bounds, "index 20 of \"data\"");
  EXPECT_REFUSED(load(view, -1), out_of_bounds, "index -1");
}

TEST(Sizes, Row17NegativeAndOverflowingCounts) {
  EXPECT_REFUSED(device_buffer<int>{-5}, size_overflow, "-5");
  EXPECT_REFUSED(host_buffer<char>{std::int8_t{-1}}, size_overflow, "-1");
  EXPECT_REFUSED(device_buffer<double>{1ULL << 61}, size_overflow, "2305843009213693952", "8 bytes");
  EXPECT_REFUSED(cover(-1), size_overflow, "-1");
  auto data = to_device(std::vector{1, 2});
  EXPECT_REFUSED(data.resize(-2), size_overflow, "-2");
  EXPECT_REFUSED(data.subspan(0, -1), size_overflow, "-1");
  EXPECT_EQ(to_vector(data), (std::vector{1, 2}));
}

TEST(Sizes, Row18OverlappingCopy) {
  auto data = to_device("data", std::vector{1, 2, 3, 4});
  EXPECT_REFUSED(copy(data.subspan(1, 3), data.subspan(0, 3)), overlap, "1 element apart");
  EXPECT_REFUSED(copy(data, data), overlap, "\"data\"");
  copy(data.subspan(2, 2), data.subspan(0, 2));
  EXPECT_EQ(to_vector(data), (std::vector{1, 2, 1, 2}));
}

TEST(Sizes, Row19FillTakesAValueAndNotAByte) {
  device_buffer<float> scores(100'001);
  fill(scores, -10000);
  EXPECT_EQ(to_vector(scores), std::vector<float>(100'001, -10000.0F));
}

}  // namespace

// <cuguard/print.hpp>, and the names of versions and errors.
#include "support/expect.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuguard/print.hpp>

#include <iomanip>
#include <numeric>
#include <sstream>

namespace {

using namespace cuguard;

std::vector<int> counting(std::size_t n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// What follows the heading, for elements that have been on the device.
template <class T>
std::string shown(const std::vector<T>& values) {
  const std::string text = to_string(to_device(values));
  return text.substr(text.find(") [") + 2);
}

__global__ void store_index(device_span<int> x) { x[threadIdx.x] = static_cast<int>(threadIdx.x); }

struct opaque {
  unsigned char low, high;
};
struct tagged {
  int id;
};
std::ostream& operator<<(std::ostream& out, const tagged& value) { return out << '#' << value.id; }
enum small : unsigned char { letter_a = 65 };
enum class colour : char { red = 1 };

TEST(Printing, AKindIsNamedAsItsEnumerator) {
  EXPECT_EQ(to_string(errc::out_of_bounds), "out_of_bounds");
  EXPECT_EQ(to_string(errc::cuda), "cuda");
  EXPECT_EQ(testing::PrintToString(errc::data_race), "data_race");
  const auto unknown = static_cast<errc>(99);
  EXPECT_EQ(to_string(unknown), "errc(99)");
}

TEST(Printing, OwnersAndViewsShowNameShapeAndElements) {
  auto x = to_device("x", std::vector<float>{1, 2.5F, -3});
  EXPECT_EQ(to_string(x), "\"x\" (3 x float) [1, 2.5, -3]");
  EXPECT_EQ(to_string(x.cspan().last(2)), "\"x\" (2 x float) [2.5, -3]");
  EXPECT_EQ(to_string(x + 2), "\"x\" (1 x float) [-3]");
  EXPECT_EQ(to_string(to_device(counting(2))), "(2 x int) [0, 1]");
  EXPECT_EQ(to_string(device_buffer<int>("a\n%s", 0)).find('\n'), std::string::npos);
  EXPECT_EQ(to_string(device_buffer<int>("none", 0)), "\"none\" (0 x int) []");

  host_buffer<float> pinned("pinned", 3);
  const stream copying(non_blocking);
  download_async(pinned, x, copying);
  EXPECT_EQ(to_string(pinned), "\"pinned\" (3 x float) [1, 2.5, -3]");
  EXPECT_EQ(to_string(pinned.span().first(1)), "\"pinned\" (1 x float) [1]");

  managed_buffer<int> shared("shared", 2);
  launch(store_index, {1, 2}, shared);
  EXPECT_EQ(to_string(host_span<int>(shared)), "\"shared\" (2 x int) [0, 1]");
  EXPECT_EQ(to_string(shared), "\"shared\" (2 x int) [0, 1]");

  const std::vector<int> plain = counting(2);
  EXPECT_EQ(to_string(host_span<const int>(plain)), "(2 x int) [0, 1]");
}

TEST(Printing, MatricesAreAlignedAndSkipTheirPadding) {
  pitched_buffer<int> m("m", 2, 3);
  upload(m, std::vector<int>{1, 20, 3, 4, 5, -6});
  EXPECT_EQ(to_string(m), "\"m\" (2 x 3 x int)\n[[ 1, 20,  3],\n [ 4,  5, -6]]");
  EXPECT_EQ(to_string(m.span()), to_string(m));

  const auto cube = to_device("cube", counting(8));
  EXPECT_EQ(to_string(reshape(cube, 2, 2, 2)),
            "\"cube\" (2 x 2 x 2 x int)\n[[[0, 1],\n  [2, 3]],\n\n [[4, 5],\n  [6, 7]]]");
  EXPECT_EQ(to_string(as<int[4]>(cube.span())), "\"cube\" (2 x 4 x int)\n[[0, 1, 2, 3],\n [4, 5, 6, 7]]");
  EXPECT_EQ(to_string(pitched_buffer<int>(4, 0)), "(4 x 0 x int) []");
}

TEST(Printing, StridedViewsFollowTheirStrides) {
  const auto x = to_device("x", counting(3000));
  EXPECT_EQ(to_string(strided(x, 9, 3, -2)), "\"x\" (3 x int) [9, 7, 5]");
  EXPECT_EQ(to_string(strided(x, 4, 1LL << 40, 0)), "\"x\" (1099511627776 x int) [4, 4, 4, ..., 4, 4, 4]");
  EXPECT_EQ(testing::PrintToString(reshape(x, 3, 1000).column(1)), "\"x\" (3 x int) [1, 1001, 2001]");
  EXPECT_EQ(to_string(reshape(x, 3, 1000).window({1, 0}, {2, 1})), "\"x\" (2 x 1 x int)\n[[1000],\n [2000]]");
  const std::string transposed = to_string(borrow("t", x.data(), {2, 2}, {1, 2}));
  EXPECT_EQ(transposed.substr(transposed.find('(')), "(2 x 2 x int)\n[[0, 2],\n [1, 3]]");
}

TEST(Printing, SpareCapacityIsNotShown) {
  auto x = to_device("x", counting(2));
  x.reserve(8);
  x.append(counting(1));
  EXPECT_EQ(to_string(x), "\"x\" (3 x int) [0, 1, 0]");
  EXPECT_EQ(to_string(x + 1), "\"x\" (2 x int) [1, 0]");
}

TEST(Printing, MoreThanAThousandElementsAreAbridged) {
  const auto x = to_device("x", counting(1400));
  EXPECT_EQ(to_string(x.subspan(0, 1000)).find("..."), std::string::npos);
  EXPECT_EQ(to_string(x.subspan(0, 1001)), "\"x\" (1001 x int) [0, 1, 2, ..., 998, 999, 1000]");
  EXPECT_EQ(to_string(reshape(x, 700, 2)),
            "\"x\" (700 x 2 x int)\n[[   0,    1],\n [   2,    3],\n [   4,    5],\n ...,\n"
            " [1394, 1395],\n [1396, 1397],\n [1398, 1399]]");
  EXPECT_EQ(to_string(reshape(x, 2, 700)),
            "\"x\" (2 x 700 x int)\n[[   0,    1,    2, ...,  697,  698,  699],\n"
            " [ 700,  701,  702, ..., 1397, 1398, 1399]]");
}

TEST(Printing, ElementsOfAnyTypeAreReadable) {
  EXPECT_EQ(shown<signed char>({-1, 65}), "[-1, 65]");
  EXPECT_EQ(shown<unsigned char>({0, 255}), "[0, 255]");
  EXPECT_EQ(shown<std::byte>({std::byte{7}}), "[7]");
  EXPECT_EQ(shown<small>({letter_a}), "[65]");
  EXPECT_EQ(shown<colour>({colour::red}), "[1]");
  EXPECT_EQ(shown<__half>({__float2half(1.5F)}), "[1.5]");
  EXPECT_EQ(shown<__nv_bfloat16>({__float2bfloat16(-2)}), "[-2]");
  EXPECT_EQ(shown<__half2>({__floats2half2_rn(1, 2)}), "[(1, 2)]");
  EXPECT_EQ(shown<uchar4>({{1, 2, 3, 4}}), "[(1, 2, 3, 4)]");
  EXPECT_EQ((shown<std::pair<int, std::array<char, 2>>>({{1, {2, 3}}})), "[(1, [2, 3])]");
  EXPECT_EQ(shown<tagged>({{7}}), "[#7]");
  EXPECT_EQ(shown<opaque>({{1, 0xAB}}), "[<01 ab>]");
  EXPECT_EQ(shown<const char*>({reinterpret_cast<const char*>(16)}), "[0x10]");
}

TEST(Printing, TheStreamsFormatAppliesToEachElement) {
  const auto x = to_device(std::vector<float>{1, 2.345F});
  std::ostringstream out;
  out << std::fixed << std::setprecision(1) << std::setw(4) << x << '|' << 2.0;
  EXPECT_EQ(out.str(), "(2 x float) [ 1.0,  2.3]|2.0");

  const auto y = to_device(counting(16));
  out.str("");
  out << std::hex << std::showbase << y;
  EXPECT_EQ(out.str().substr(0, 19), "(16 x int) [0, 0x1,");

  device_buffer<bool> flags(1);
  fill(flags, true);
  out.str("");
  out << std::boolalpha << flags;
  EXPECT_EQ(out.str(), "(1 x bool) [true]");
}

TEST(Printing, WhatHasNoElementsSaysWhy) {
  EXPECT_EQ(to_string(device_buffer<int>()), "(0 x int) unallocated");
  EXPECT_EQ(to_string(pitched_buffer<int>()), "(0 x 0 x int) unallocated");
  EXPECT_EQ(to_string(device_span<int>()), "(0 x int) null");
  EXPECT_EQ(to_string(device_mdspan<int, 2>()), "(0 x 0 x int) null");
  EXPECT_NE(to_string(device_ptr<int>()).find("int) null"), std::string::npos);

  auto x = to_device("x", counting(3));
  [[maybe_unused]] const device_span<int> view = x;
  auto taker = std::move(x);
  EXPECT_EQ(to_string(x), "(0 x int) unallocated (moved from)");  // NOLINT(bugprone-use-after-move)
#if CUGUARD_CHECKS
  EXPECT_EQ(to_string(taker + 4), "\"x\" (3 x int) out of bounds at index 4");
  taker.reset();
  EXPECT_EQ(to_string(view), "\"x\" (3 x int) stale");
#endif
  const device_span<int> wild(reinterpret_cast<int*>(64), 2);
  EXPECT_EQ(to_string(wild), "(2 x int) not in device memory, at 0x40");
  EXPECT_EQ(to_string(host_span<int>(wild.data(), 2)), "(2 x int) not in host memory, at 0x40");
}

TEST(Printing, ItWaitsForEveryStreamAndSparesACapture) {
  const stream side(non_blocking);
  device_buffer<int> x("x", 3, side);
  launch(store_index, launch_config(1, 3).on(side), x);
  EXPECT_EQ(to_string(x), "\"x\" (3 x int) [0, 1, 2]");

  ASSERT_EQ(cudaStreamBeginCapture(side.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ(to_string(x), "\"x\" (3 x int) [0, 1, 2]");
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(side.get(), &graph), cudaSuccess);
  cudaGraphDestroy(graph);
}

TEST(Printing, GoogleTestUsesIt) {
  const auto x = to_device("x", counting(2));
  EXPECT_EQ(testing::PrintToString(x), "\"x\" (2 x int) [0, 1]");
  EXPECT_EQ(testing::PrintToString(x.span()), to_string(x));
  EXPECT_EQ(testing::PrintToString(x.begin()), to_string(x));
  EXPECT_EQ(testing::PrintToString(reshape(x, 1, 2)), "\"x\" (1 x 2 x int)\n[[0, 1]]");
}

#if CUGUARD_CHECKS
TEST(Printing, UnwrittenElementsAreMarkedAndStayUnwritten) {
  device_buffer<int> x("x", 4);
  launch(store_index, {1, 2}, x);
  store(x, 2, static_cast<int>(detail::poison));
  EXPECT_EQ(to_string(x), "\"x\" (4 x int) [0, 1, -327739, ?] (? is unwritten)");
  const auto warnings = support::warnings_of([&] { (void)to_vector(x); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings[0].kind(), errc::uninitialized);

  const device_buffer<char> bytes("bytes", 7);
  EXPECT_EQ(to_string(bytes.subspan(3, 3)), "\"bytes\" (3 x char) [?, ?, ?] (? is unwritten)");
}

TEST(Printing, ItThrowsTheFaultOfAKernelThatItWaitedFor) {
  device_buffer<int> x("x", 1);
  launch(store_index, {1, 2}, x);
  EXPECT_REPORT(support::caught([&] { (void)to_string(x); }), out_of_bounds, "index 1");
}
#endif

}  // namespace

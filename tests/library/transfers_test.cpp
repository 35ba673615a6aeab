// Plain C++: none of this needs nvcc.
#include "support/expect.hpp"

#include <array>
#include <cstdlib>
#include <numeric>
#include <random>

namespace {

using namespace cuguard;

TEST(Transfers, DataCrossesEveryPairOfSpaces) {
  const int source[] = {1, 2, 3};
  device_buffer<int> a(3), b(3);
  host_buffer<int> pinned(3);
  std::array<int, 3> middle{};
  int result[3] = {};
  upload(a, {source, 3});
  copy(b, a);
  copy(pinned, b);
  copy(middle, pinned);
  fill(a, 0);
  copy(a, middle);
  download({result, 3}, a);
  EXPECT_EQ(std::vector<int>(result, result + 3), (std::vector{1, 2, 3}));
}

TEST(Transfers, AsyncFormsRunInTheOrderOfTheirStream) {
  const stream s(non_blocking);
  device_buffer<int> a(4, s), b(4, s);
  host_buffer<int> out(4);
  fill_async(a, 5, s);
  upload_async(a.subspan(1, 2), std::vector{6, 7}, s);
  copy_async(b, a, s);
  download_async(out, b, s);
  s.synchronize();
  EXPECT_EQ(std::vector<int>(out.begin(), out.end()), (std::vector{5, 6, 7, 5}));
}

template <std::size_t Bytes>
void expect_fill_touches_only_its_range(std::mt19937& random) {
  using item = std::array<unsigned char, Bytes>;
  for (int round = 0; round < 6; ++round) {
    const std::size_t n = random() % (round < 2 ? 40 : (round < 4 ? 300'000 : 12'000'000) / Bytes) + 1;
    const std::size_t offset = random() % n;
    const std::size_t length = random() % (n - offset + 1);
    item value;
    for (auto& byte : value) byte = static_cast<unsigned char>(random());

    std::vector<item> expected(n);
    auto device = to_device(expected);
    fill(device.subspan(offset, length), value);
    fill(host_span<item>(expected).subspan(offset, length), value);
    ASSERT_TRUE(length == 0 || expected[offset + length - 1] == value);
    ASSERT_TRUE(to_vector(device) == expected)
        << Bytes << " bytes, " << offset << " + " << length << " of " << n;
  }
}

TEST(Transfers, FillWorksForAnyElementSize) {
  std::mt19937 random(1);
  expect_fill_touches_only_its_range<1>(random);
  expect_fill_touches_only_its_range<2>(random);
  expect_fill_touches_only_its_range<3>(random);
  expect_fill_touches_only_its_range<8>(random);
  expect_fill_touches_only_its_range<12>(random);
  expect_fill_touches_only_its_range<101>(random);
  expect_fill_touches_only_its_range<40'000>(random);
}

TEST(Transfers, LargePageableCopiesFollowTheirStreamWithAnyNumberOfThreads) {
  const stream s(non_blocking);
  std::vector<unsigned> source((3 << 20) + 12'345);
  device_buffer<unsigned> device(source.size() + 1), twin(source.size());
  for (const char* threads : {"0", "2", "8"}) {
    setenv("CUGUARD_COPY_THREADS", threads, 1);
    std::iota(source.begin(), source.end(), static_cast<unsigned>(*threads));
    fill_async(device, 7, s);
    upload(device.subspan(1, source.size()), source, s);
    copy_async(twin, device.subspan(1, source.size()), s);
    EXPECT_TRUE(to_vector(twin, s) == source) << threads << " threads";
    EXPECT_EQ(load(device, 0, s), 7U);
  }
  unsetenv("CUGUARD_COPY_THREADS");
}

struct no_default {
  explicit no_default(int v) : value(v) {}
  int value;
};

TEST(Transfers, LoadAndStoreReachOneElement) {
  device_buffer<no_default> data(3);
  store(data, 2, no_default(4));
  store(data + 2, -1, no_default(3));
  EXPECT_EQ(load(data.cspan(), 2).value, 4);
  EXPECT_EQ(load(data + 1).value, 3);
  EXPECT_REFUSED(load(device_ptr<int>()), unallocated, "null view");
}

TEST(Transfers, BoolsAndPairsAreElements) {
  const bool flags[] = {true, false, true};
  EXPECT_EQ(to_vector(to_device(flags)), (std::vector{true, false, true}));
  const std::vector<std::pair<char, double>> pairs{{'a', 1.5}, {'b', 2.5}};
  EXPECT_EQ(to_vector(to_device(pairs)), pairs);
}

}  // namespace

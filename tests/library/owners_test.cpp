// Plain C++: none of this needs nvcc.
#include "support/expect.hpp"

#include <numeric>

namespace {

using namespace cuguard;

static_assert(!std::is_copy_constructible_v<device_buffer<int>> &&
              !std::is_copy_assignable_v<host_buffer<int>>);
static_assert(std::is_nothrow_move_constructible_v<device_buffer<int>>);

TEST(Owners, AnEmptyBufferIsAllocatedAndADefaultOneIsNot) {
  device_buffer<int> empty(0);
  const device_buffer<int> none;
  EXPECT_TRUE(empty && empty.empty());
  EXPECT_FALSE(none);
  EXPECT_EQ(none.data(), nullptr);
  EXPECT_EQ(none.device(), -1);
  fill(empty, 1);
  upload(empty, std::vector<int>());
  EXPECT_TRUE(to_vector(empty.clone()).empty());
}

TEST(Owners, MovesAndResetLeaveThemUnallocated) {
  auto a = to_device(std::vector{1.0, 2.0});
  device_buffer<double> b(5);
  b = std::move(a);
  EXPECT_FALSE(a);  // NOLINT(bugprone-use-after-move): the state is specified.
  EXPECT_EQ(b.size_bytes(), 16U);
  EXPECT_EQ(b.device(), 0);
  b.reset();
  EXPECT_REFUSED(b.span(), unallocated, "was reset", support::entry("reset", __LINE__ - 1));
}

TEST(Owners, TheyLiveInContainersAndHaveAnAddress) {
  std::vector<device_buffer<int>> buffers;
  buffers.reserve(2);
  for (int n = 0; n < 5; ++n) buffers.push_back(to_device(std::vector{n}));
  buffers.erase(buffers.begin());
  const device_buffer<int>* const first = &buffers[0];
  EXPECT_EQ(load(*first), 1);
}

TEST(Owners, CloneAndResizeKeepTheNameAndTheLeadingElements) {
  const stream s(non_blocking);
  for (const bool pooled : {false, true}) {
    auto data = pooled ? device_buffer<int>("kept", 3, s) : device_buffer<int>("kept", 3);
    upload_async(data, std::vector{1, 2, 3}, s);
    const auto twin = data.clone();
    data.resize(1000);
    EXPECT_EQ(to_vector(data.subspan(0, 3), s), (std::vector{1, 2, 3}));
    data.resize(2);
    store(data, 0, 9, s);
    EXPECT_EQ(to_vector(data, s), (std::vector{9, 2}));
    EXPECT_EQ(to_vector(twin, s), (std::vector{1, 2, 3}));
    EXPECT_REFUSED(load(data, 2), out_of_bounds, "\"kept\"");
  }
}

TEST(Owners, AFailedResizeLosesNothing) {
  auto data = to_device(std::vector{1, 2});
  const device_span<int> view = data;
  EXPECT_THROW(data.resize(1ULL << 48), out_of_memory);
  EXPECT_EQ(to_vector(view), (std::vector{1, 2}));
}

TEST(Owners, AHostBufferIsAContainerThatCanGrow) {
  host_buffer<int> pinned(3);
  std::iota(pinned.begin(), pinned.end(), 1);
  pinned.resize(4);
  pinned[3] = 4;
  const auto twin = pinned.clone();
  EXPECT_EQ(std::vector<int>(twin.begin(), twin.end()), (std::vector{1, 2, 3, 4}));
}

TEST(Owners, AdoptAndReleaseTradeWithCudaMalloc) {
  void* raw = nullptr;
  throw_on_error(cudaMalloc(&raw, 8));
  auto data = device_buffer<int>::adopt(static_cast<int*>(raw), 2);
  fill(data, 3);
  const device_span<int> view = data;
  EXPECT_EQ(data.release(), raw);
  EXPECT_FALSE(data);
  EXPECT_EQ(to_vector(view), (std::vector{3, 3}));
  EXPECT_EQ(cudaFree(raw), cudaSuccess);

  int host = 0;
  EXPECT_REFUSED((void)device_buffer<int>::adopt(&host, 1), wrong_memory_space, "not from cudaMalloc");
}

#ifdef CUGUARD_EMULATOR
TEST(OwnersDeathTest, TheEmulatorNamesABufferThatTheHostTouches) {
  device_buffer<int> weights("weights", 4);
  EXPECT_DEATH(*static_cast<volatile int*>(weights.data()) = 1,
               "\"weights\" \\(4 x int\\) from owners_test.cpp");
}

TEST(Owners, AfterADeviceResetOldOnesDieSilently) {
  device_buffer<int> survivor;
  {
    const stream s;
    const event e;
    const device_buffer<int> plain(4), pooled(4, s);
    const host_buffer<int> pinned(4);
    throw_on_error(cudaDeviceReset());
    survivor = to_device(std::vector{1, 2, 3, 4});
  }
  EXPECT_EQ(to_vector(survivor), (std::vector{1, 2, 3, 4}));
}
#endif

}  // namespace

// Buffers whose memory comes from the program's own allocators, and the library's pool.
#include "support/arena.hpp"
#include "support/expect.hpp"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <memory>

namespace {

using namespace cuguard;
using ints = std::vector<int>;
using support::arena;

/// Gives the same answer to every request.
struct one_answer final : memory_resource {
  explicit one_answer(void* given) : answer(given) {}
  void* allocate(std::size_t, cudaStream_t) override {
    return throws ? throw std::length_error("full") : answer;
  }
  void deallocate(void*, std::size_t, cudaStream_t) noexcept override { ++returned; }

  void* answer;
  bool throws = false;
  int returned = 0;
};

struct by_malloc final : memory_resource {
  void* allocate(std::size_t bytes, cudaStream_t) override {
    void* memory = nullptr;
    throw_on_error(cudaMalloc(&memory, bytes));
    return memory;
  }
  void deallocate(void* pointer, std::size_t, cudaStream_t) noexcept override { cudaFree(pointer); }
};

static_assert(std::is_constructible_v<device_buffer<int>, int, stream&, arena&> &&
              !std::is_constructible_v<device_buffer<int>, int, stream&, by_malloc>);

TEST(Resources, AreAskedForExactlyTheElements) {
  arena memory;
  const stream s;
  device_buffer<char> text("text", 5, s, memory);
  EXPECT_EQ(memory.live.at(text.data()), arena::request(s.get(), 5));
  EXPECT_TRUE(device_buffer<int>(0, s, memory));
  EXPECT_EQ(memory.allocations, 1);
  text.reset();
  EXPECT_TRUE(memory.live.empty());
}

TEST(Resources, KeepTheBytesBesideABuffer) {
  auto bytes = filled<char>(16, 'x');
  for (const int offset : {0, 1}) {
    one_answer memory(bytes.data() + offset);
    device_buffer<char> text(5, {}, memory);
    fill(text, 'y');
    EXPECT_EQ(load(bytes, offset + 5), 'x');
    store(bytes, 5, 'x');
  }
}

TEST(Resources, ServeClonesAndGrowth) {
  arena memory;
  const stream s;
  device_buffer<int> x(2, s, memory);
  upload(x, ints{1, 2}, s);
  const auto copy = x.clone();
  x.append(copy);
  EXPECT_EQ(memory.live.size(), 2U);
  x.resize(3);
  EXPECT_EQ(memory.allocations, 3);
  EXPECT_EQ(to_vector(x, s), (ints{1, 2, 1}));
}

TEST(Resources, ThatFailLeaveEverythingAsItWas) {
  auto backing = filled(64, 0);
  one_answer memory(backing.data());
  device_buffer<int> x("x", 2, {}, memory);
  fill(x, 7);
  const device_span<int> before = x;
  const std::size_t bytes = live_allocations().device_bytes;

  memory.throws = true;
  EXPECT_THROW(x.resize(3), std::length_error);
  EXPECT_THROW(x.append({1}), std::length_error);
  memory.throws = false;
  memory.answer = nullptr;
  EXPECT_THROW(x.reserve(9), out_of_memory);
  try {
    x = device_buffer<int>("y", 4, {}, memory);
    ADD_FAILURE();
  } catch (const out_of_memory& e) {
    EXPECT_TRUE(support::says(e, {"\"y\" (4 x int) needs 16 bytes", "resource returned null"}));
  }
  EXPECT_EQ(memory.returned, 0);
  EXPECT_EQ(live_allocations().device_bytes, bytes);
  EXPECT_EQ(x.capacity(), 2U);
  EXPECT_EQ(to_vector(before), (ints{7, 7}));
}

TEST(Resources, GetMisalignedMemoryBack) {
  device_buffer<char> backing(64);
  one_answer memory(backing.data() + 4);
  EXPECT_REFUSED(device_buffer<double>("d", 2, {}, memory), misaligned, "\"d\"", "alignment of 8");
  EXPECT_EQ(memory.returned, 1);
}

TEST(Resources, ReleaseGivesAPointerForCudaFree) {
  arena memory;
  const stream s(non_blocking);
  device_buffer<int> x(3, s, memory);
  fill_async(x, 4, s);
  int* const released = x.release();
  EXPECT_FALSE(x);
  EXPECT_TRUE(memory.live.empty());
  EXPECT_EQ(to_vector(device_buffer<int>::adopt(released, 3)), (ints{4, 4, 4}));
}

TEST(Resources, GetTheirMemoryBackInACapture) {
  const stream s;
  arena memory;
  device_buffer<int> old(4, s, memory);
  device_buffer<int> result(4);
  const support::graph work(s, [&] {
    old.reset();
    device_buffer<int> scratch(4, s, memory);
    launch(support::iota<int>, cover(4).on(s), scratch);
    copy_async(result, scratch, s);
  });
  EXPECT_TRUE(memory.live.empty());
  work.replay(s);
  EXPECT_EQ(to_vector(result, s), (ints{0, 1, 2, 3}));
}

TEST(DefaultResource, ServesNewPooledBuffersOnly) {
  arena memory;
  const stream s;
  device_buffer<int> earlier(1, s);
  EXPECT_EQ(set_default_resource(&memory), nullptr);
  device_buffer<int> pooled(1, s);
  const device_buffer<int> plain(1);
  earlier.resize(2);
  EXPECT_EQ(set_default_resource(nullptr), &memory);
  const device_buffer<int> later(1, s);
  EXPECT_EQ(memory.allocations, 1);
  pooled.resize(2);
  EXPECT_EQ(memory.allocations, 2);
}

TEST(DefaultResource, MayItselfUsePooledBuffers) {
  struct of_buffers final : memory_resource {
    void* allocate(std::size_t bytes, cudaStream_t on) override { return (held = {bytes, on}).data(); }
    void deallocate(void*, std::size_t, cudaStream_t) noexcept override { held.reset(); }
    device_buffer<char> held;
  } memory;
  set_default_resource(&memory);
  EXPECT_EQ(to_vector(filled(2, 3, {})), (ints{3, 3}));
  set_default_resource(nullptr);
}

TEST(Deleters, AreCalledOnceWithThePointer) {
  auto backing = to_device(ints{0, 1, 2, 3});
  std::vector<int*> deleted;
  {
    auto part = device_buffer<int>::adopt(
        "part", backing.data() + 1, 3,
        [&, only_moves = std::make_unique<int>()](int* p) { deleted.push_back(p); });
    auto moved = std::move(part);
    EXPECT_EQ(to_vector(moved.clone()), (ints{1, 2, 3}));
    moved.clear();
    moved.append({5});
    EXPECT_TRUE(deleted.empty());
    EXPECT_EQ(load(backing, 1), 5);
    moved.resize(9, 6);
    EXPECT_EQ(deleted.size(), 1U);
  }
  EXPECT_EQ(deleted, std::vector<int*>{backing.data() + 1});
}

TEST(Deleters, RunAfterTheKernelsAndOnRelease) {
  auto backing = filled(2, 0);
  const stream s(non_blocking);
  int calls = 0;
  const auto note = [&](int*) {
    ++calls;
    EXPECT_EQ(cudaStreamQuery(s.get()), cudaSuccess);
  };
  auto x = device_buffer<int>::adopt(backing.data(), 2, note);
  launch(support::dawdle<>, {1, 1, 0, s});
  launch(support::iota<int>, cover(2).on(s), x);
  int* const released = x.release();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(to_vector(device_buffer<int>::adopt(released, 2, cudaFree)), (ints{0, 1}));
}

TEST(Deleters, AreNotCalledIfAdoptionFails) {
  int on_host = 0;
  device_buffer<int> backing(4);
  const auto never = [](int*) { ADD_FAILURE(); };
  using buffer = device_buffer<int>;
  EXPECT_REFUSED((void)buffer::adopt(&on_host, 1, never), wrong_memory_space, "adopt");
  EXPECT_REFUSED((void)buffer::adopt(nullptr, 1, never), unallocated, "null");
  EXPECT_REFUSED((void)buffer::adopt(backing.data(), -1, never), size_overflow, "negative");
  EXPECT_REFUSED((void)buffer::adopt(backing.data(), 1LL << 45, never), out_of_bounds, "outside any");
}

TEST(Pool, IsSeenAndTrimmed) {
  constexpr std::size_t large = 256 << 20;
  const stream s;
  const auto kept = filled(4, 1, s);
  device_buffer<char>(large, s).reset();
  synchronize();
  EXPECT_GE(pool_bytes(), large);
  trim_pool(large);
  EXPECT_GE(pool_bytes(), large);
  trim_pool();
  EXPECT_LT(pool_bytes(), large);
  EXPECT_GE(pool_bytes(), kept.size_bytes());
  EXPECT_EQ(to_vector(kept), ints(4, 1));
  EXPECT_REFUSED(trim_pool(-1), size_overflow, "negative");
}

#if CUGUARD_CHECKS
TEST(Resources, GetEveryCheck) {
  arena memory;
  const stream s;
  auto out = filled(4, 0);
  device_buffer<int> x("x", 4, s, memory);
  launch(support::write_at<int>, {1, 1, 0, s}, x, 4);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 4 of \"x\"");

  fill(x, 1);
  const device_span<int> old = x;
  const int* const address = std::as_const(x).data();
  x.reset();
  const device_buffer<int> y("y", 4, s, memory);
  EXPECT_EQ(y.data(), address);
  support::write_at<int><<<1, 1, 0, s.get()>>>(old, 0);
  EXPECT_REPORT(support::caught_by_waiting(), stale_view, "\"x\"");

  const device_buffer<int> z("z", 4, s, memory);
  launch(support::assign<int>, cover(4).on(s), out, z);
  EXPECT_REPORT(support::caught_by_waiting(), uninitialized, "\"z\"");
}

TEST(Resources, WarnOfAnUnwrittenDownloadThatEndsWithinAWord) {
  by_malloc memory;
  const device_buffer<char> text(5, {}, memory);
  EXPECT_REPORT(support::warnings_of([&] { (void)to_vector(text); }).at(0), uninitialized,
                "first at index 0");
}

TEST(Resources, MayNotGiveHostMemory) {
  int pageable_access = 0;
  throw_on_error(cudaDeviceGetAttribute(&pageable_access, cudaDevAttrPageableMemoryAccess, 0));
  if (pageable_access != 0) GTEST_SKIP() << "kernels on this device can use host memory";
  int on_host = 0;
  one_answer memory(&on_host);
  EXPECT_REFUSED(device_buffer<int>(1, {}, memory), wrong_memory_space, "memory resource");
  EXPECT_EQ(memory.returned, 1);
}
#endif

}  // namespace

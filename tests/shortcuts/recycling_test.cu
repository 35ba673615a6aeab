// On a GPU, the pool keeps a few freed blocks for the next buffers of their stream.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <numeric>
#include <optional>
#include <thread>

namespace {

using namespace cuguard;
using ints = device_buffer<int>;

std::vector<int> numbers(std::size_t n) {
  std::vector<int> all(n);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

TEST(Recycling, PassesNoBlockToAnotherStream) {
  const stream held(non_blocking);
  const stream other(non_blocking);
  support::preload(support::iota<int>);
  std::optional<ints> second;
  {
    support::gate gate;
    gate.close(held);
    {
      ints first(1000, held);
      launch(support::iota<int>, cover(1000).on(held), first);
    }
    second = filled(1000, 7, other);
  }
  EXPECT_EQ(to_vector(*second), std::vector<int>(1000, 7));
}

TEST(Recycling, GivesAGraphMemoryOfItsOwn) {
  const stream queue(non_blocking);
  auto result = filled(100, 0);
  ints(100, queue).reset();
  const support::graph graph(queue, [&] {
    ints scratch(100, queue);
    launch(support::iota<int>, cover(100).on(queue), scratch);
    copy_async(result, scratch, queue);
  });
  const auto later = filled(100, 7, queue);
  graph.replay(queue);
  EXPECT_EQ(to_vector(later, queue), std::vector<int>(100, 7));
  EXPECT_EQ(to_vector(result, queue), numbers(100));
}

TEST(Recycling, HoldsLittleBack) {
  constexpr std::size_t mib = 1 << 20;
  const stream first;
  const stream second;
  trim_pool();
  for (const stream* each : {&first, &second}) {
    std::vector<device_buffer<char>> buffers;
#ifndef CUGUARD_EMULATOR  // Which keeps none, and has little memory.
    buffers.reserve(64);
    for (std::size_t i = 0; i < 64; ++i) buffers.emplace_back(8 * mib + 512 * i, *each);
#endif
    buffers.emplace_back(mib, *each);
    buffers.clear();
    synchronize();
  }
  // Without a bound, the two streams would keep 1 GiB, and a quarter more for shadows.
  EXPECT_LT(pool_bytes(), 900 * mib);
  trim_pool();
  EXPECT_EQ(pool_bytes(), 0U);
}

TEST(Recycling, EndsWithItsStream) {
  std::optional<stream> queue(std::in_place);
  const stream_ref dangling = *queue;
  ints(100, dangling).reset();
  queue.reset();
  EXPECT_REPORT(support::caught([&] { ints(100, dangling); }), unallocated, "stream");
  trim_pool();
  EXPECT_EQ(pool_bytes(), 0U);
}

TEST(Recycling, ServesSeveralThreadsOnOneStream) {
  const stream shared;
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&shared, id] {
      for (int round = 0; round < 50; ++round) {
        const auto mine = filled(64, id, shared);
        ASSERT_EQ(to_vector(mine, shared), std::vector<int>(64, id));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

#if CUGUARD_CHECKS
TEST(Recycling, LeavesTheNextBufferUnwrittenAndOldViewsStale) {
  const stream queue;
  auto out = filled(1, 0);
  for (const int n : {1, 5, 4096, 70'001}) {
    ints old("old", n, queue);
    launch(support::iota<int>, cover(n).on(queue), old);
    const device_span<const int> old_view = old;
    old.reset();

    const ints fresh("fresh", n, queue);
    launch(support::assign<int>, {1, 1, 0, queue}, out, fresh.subspan(n - 1));
    EXPECT_REPORT(support::caught_by_waiting(), uninitialized, "\"fresh\"");
    support::assign<int><<<1, 1, 0, queue.get()>>>(out, old_view);
    EXPECT_REPORT(support::caught_by_waiting(), stale_view, "\"old\"");
  }
}
#endif

}  // namespace

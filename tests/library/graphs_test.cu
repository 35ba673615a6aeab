// What can be captured into a CUDA graph, and what a capture survives.
#include "support/expect.hpp"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <array>
#include <future>

namespace {

using namespace cuguard;
using support::graph;

__global__ void add(device_span<int> sums, device_span<const int> terms) {
  sums[threadIdx.x] += terms[threadIdx.x];
}

class Graphs : public testing::Test {
 protected:
  stream s{non_blocking};
  device_buffer<int> sums = to_device("sums", std::vector{0, 0});
  device_buffer<int> terms = to_device("terms", std::vector{1, 2});

  std::vector<int> sums_after_two_replays(const graph& g) {
    g.replay(s);
    g.replay(s);
    s.synchronize();
    return to_vector(sums);
  }
};

TEST_F(Graphs, ALaunchRunsAtEachReplayAndNotAtTheCapture) {
  const graph g(s, [&] { launch(add, {1, 2, 0, s}, sums, terms); });
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{2, 4}));
}

TEST_F(Graphs, PinnedMemoryIsReadAndWrittenAtEachReplay) {
  host_buffer<int> in(2), out(2);
  const graph g(s, [&] {
    upload_async(terms, in, s);
    copy_async(sums, terms, s);
    download_async(out, sums, s);
  });
  for (const int value : {7, 8}) {
    fill(in, value);
    g.replay(s);
    s.synchronize();
    EXPECT_EQ(out[1], value);
  }
}

TEST_F(Graphs, PageableMemoryMayDieBeforeTheReplay) {
  const graph g(s, [&] {
    std::vector host{10, 20};
    upload_async(terms, host, s);
    host.assign(2, -1);
    launch(add, {1, 2, 0, s}, sums, terms);
  });
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{20, 40}));
}

template <class T>
void expect_fill_replays(const stream& s, T value) {
  device_buffer<T> buffer(20'001);
  const graph g(s, [&] { fill_async(buffer, T(value), s); });
  for (int replay = 0; replay < 2; ++replay) {
    fill(buffer, T{});
    g.replay(s);
    s.synchronize();
    EXPECT_TRUE(to_vector(buffer) == std::vector<T>(buffer.size(), value)) << sizeof(T) << " bytes";
  }
}

TEST_F(Graphs, AFillKeepsItsValueWhateverTheElementSize) {
  expect_fill_replays(s, 'x');
  expect_fill_replays(s, std::array<char, 3>{1, 2, 3});
  expect_fill_replays(s, -10000.0F);
  expect_fill_replays(s, std::array{0.1, 0.2, 0.3});
}

TEST_F(Graphs, APooledBufferLivesAndDiesInEachReplay) {
  const graph g(s, [&] {
    device_buffer<int> scratch("scratch", 2, s);
    fill_async(scratch, 3, s);
    launch(add, {1, 2, 0, s}, sums, scratch);
  });
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{6, 6}));
}

TEST_F(Graphs, APooledBufferFromBeforeTheCaptureMayDieDuringIt) {
  device_buffer<int> earlier("earlier", 2, s);
  fill_async(earlier, 5, s);
  launch(add, {1, 2, 0, s}, sums, earlier);
  const graph g(s, [&] {
    earlier.reset();
    launch(add, {1, 2, 0, s}, sums, terms);
  });
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{7, 9}));
}

TEST_F(Graphs, ACaptureSurvivesWhatAnotherThreadDoesOnItsOwnStream) {
  const auto work = [] {
    const stream own(non_blocking);
    host_buffer<int> pinned(2);
    device_buffer<int> plain("plain", 1), pooled("pooled", 1, own);
    plain.resize(2);
    pooled.resize(2);
    pinned[0] = pinned[1] = 4;
    upload_async(pooled, pinned, own);
    fill(plain, 1, own);
    launch(add, {1, 2, 0, own}, borrow("borrowed", plain.data(), 2), pooled);
#if CUGUARD_CHECKS
    launch(support::write_at<int>, {1, 1, 0, own}, plain, 2);
    EXPECT_REPORT(support::caught([&] { own.synchronize(); }), out_of_bounds, "index 2 of \"plain\"");
#endif
    return to_vector(plain, own);
  };
  const graph g(s, [&] {
    launch(add, {1, 2, 0, s}, sums, terms);
    EXPECT_EQ(std::async(std::launch::async, work).get(), (std::vector{5, 5}));
    launch(add, {1, 2, 0, s}, sums, terms);
  });
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{4, 8}));
}

TEST(GraphsDeathTest, ACaptureMayBeTheFirstUseOfTheLibrary) {
  const auto program = [] {
    cudaStream_t s = nullptr;
    int* memory = nullptr;
    throw_on_error(cudaStreamCreate(&s));
    throw_on_error(cudaMalloc(&memory, 4 * sizeof(int)));
    const graph g(s, [&] { launch(support::iota<int>, {1, 4, 0, s}, borrow("memory", memory, 4)); });
    g.replay(s);
    std::exit(load(borrow("memory", memory, 4), 3, s));
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(3), "");
}

#if CUGUARD_CHECKS
TEST_F(Graphs, EachReplayReportsItsFaultWithTheLineOfTheLaunch) {
  const graph g(s, [&] { launch(add, {1, 64, 0, s}, sums, terms); });
  const std::string launched = support::entry("launched", __LINE__ - 1);
  for (int replay = 0; replay < 3; ++replay) {
    g.replay(s);
    EXPECT_REPORT(support::caught([&] { s.synchronize(); }), out_of_bounds, "index 2 of", launched);
  }
}

TEST_F(Graphs, EachReplayReportsItsFaultWithoutAWaitOfOurs) {
  const graph g(s, [&] { launch(add, {1, 64, 0, s}, sums, terms); });
  for (int replay = 0; replay < 3; ++replay) {
    g.replay(s);
    throw_on_error(cudaStreamSynchronize(s.get()));
    EXPECT_REPORT(support::caught([] { throw_if_faulted(); }), out_of_bounds, "index 2 of");
  }
}

TEST_F(Graphs, APendingFaultIsThrownAfterTheCapture) {
  launch(support::write_at<int>, {1, 1, 0, s}, sums, 9);
  throw_on_error(cudaStreamSynchronize(s.get()));
  const graph g(s, [&] {
    launch(add, {1, 2, 0, s}, sums, terms);
    throw_if_faulted();
  });
  EXPECT_REPORT(support::caught([] { throw_if_faulted(); }), out_of_bounds, "index 9 of \"sums\"");
  EXPECT_EQ(sums_after_two_replays(g), (std::vector{2, 4}));
}
#endif

}  // namespace

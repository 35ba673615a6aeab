// Cooperative launches, clusters, priorities, and events that keep no time or belong to something else.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"

#include <cooperative_groups.h>

namespace {

using namespace cuguard;
namespace cg = cooperative_groups;

int attribute(cudaDeviceAttr which) {
  int value = 0;
  throw_on_error(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

__global__ void nothing() {}

// Each block reads what the next one wrote.
__global__ void read_neighbour(device_span<unsigned> seen, device_span<unsigned> posted) {
  if (threadIdx.x == 0) posted[blockIdx.x] = blockIdx.x;
  cg::this_grid().sync();
  if (threadIdx.x == 0) seen[blockIdx.x] = posted[(blockIdx.x + 1) % gridDim.x];
}

TEST(Cooperative, TheGridCanSynchronise) {
  const stream s;
  device_buffer<unsigned> seen(4), posted(4);
  launch(read_neighbour, cover(128, 32).cooperative().shared(16).on(s), seen, posted);
  EXPECT_EQ(to_vector(seen, s), (std::vector{1U, 2U, 3U, 0U}));
}

TEST(Cooperative, ALaunchCanBeCaptured) {
  const stream s(non_blocking);
  device_buffer<unsigned> seen(3), posted(3);
  const support::graph graph(
      s, [&] { launch(read_neighbour, launch_config(3, 32, 0, s).cooperative(), seen, posted); });
  graph.replay(s);
  EXPECT_EQ(to_vector(seen, s), (std::vector{1U, 2U, 0U}));
}

TEST(Cooperative, AGridThatIsNotResidentIsRefused) {
  int each = 0;
  throw_on_error(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, nothing, 1024, 0));
  const int most = each * attribute(cudaDevAttrMultiProcessorCount);
  launch(nothing, launch_config(most, 1024).cooperative());
  const launch_config more(most + 1, 1024);
  EXPECT_REFUSED(launch(nothing, more.cooperative()), bad_launch, std::to_string(most + 1) + " blocks",
                 "run " + std::to_string(most) + " of them at once", "multiprocessors", "kernel nothing");
  launch(nothing, more);
}

TEST(Cooperative, TheOrdinaryLimitsStillHold) {
  EXPECT_REFUSED(launch(nothing, launch_config(1, {64, 32}).cooperative()), bad_launch, "2048 threads");
  EXPECT_REFUSED(launch(nothing, cover(1).shared(49 << 10).cooperative()), bad_launch, "50176 bytes");
  launch(nothing, cover(0).cooperative().cluster(2));
}

#if CUGUARD_CHECKS
__global__ void write_at_block(device_span<int> out) { out[blockIdx.x] = 1; }

TEST(Cooperative, AFaultNamesTheLaunch) {
  device_buffer<int> out("out", 2);
  launch(write_at_block, launch_config(3, 1).cooperative(), out);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, support::entry("launched", __LINE__ - 1),
                "\"out\"");
}
#endif

TEST(Clusters, AShapeThatNoLaunchCouldHaveIsRefusedAtOnce) {
  const launch_config config(8, 32);
  EXPECT_REFUSED((void)config.cluster(0), bad_launch, "cluster x is 0");
  EXPECT_REFUSED((void)config.cluster({2, -1}), bad_launch, "cluster y is -1");
  EXPECT_REFUSED((void)config.cluster({1, 1, (1LL << 32) + 1}), bad_launch, "cluster z is 4294967297");
}

TEST(Clusters, TheyMustFitTheGridAndTheDevice) {
  EXPECT_REFUSED(launch(nothing, launch_config({4, 6}, 32).cluster({2, 4})), bad_launch, "grid y is 6",
                 "no multiple of cluster y, 4", "next multiple is 8");
  EXPECT_REFUSED(launch(nothing, launch_config({8, 4}, 32).cluster({8, 4})), bad_launch, "32 blocks",
                 "limit is 8");
  launch(nothing, launch_config(3, 32).cluster(1));
}

TEST(Clusters, ADeviceWithoutThemSaysSo) {
  if (attribute(cudaDevAttrClusterLaunch) != 0) GTEST_SKIP() << "this device has clusters";
  EXPECT_REFUSED(launch(nothing, launch_config(4, 32).cluster(2)), bad_launch, "clusters of 2 blocks",
                 "has no clusters");
}

#ifndef CUGUARD_EMULATOR
// Each block reads the shared memory of the next in its cluster.
__global__ void read_within_cluster([[maybe_unused]] device_span<unsigned> seen) {
#if __CUDA_ARCH__ >= 900
  __shared__ unsigned posted;
  const cg::cluster_group cluster = cg::this_cluster();
  posted = blockIdx.x;
  cluster.sync();
  seen[blockIdx.x] = *cluster.map_shared_rank(&posted, (cluster.block_rank() + 1) % cluster.num_blocks());
  cluster.sync();
#endif
}

// The host's pass of nvcc must see the attribute too, and refuses it if any architecture lacks clusters.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
__global__ void in_pairs() {}
#else
__global__ void __cluster_dims__(2, 1, 1) in_pairs() {}
#endif

class ClustersOnACard : public testing::Test {
  void SetUp() override {
    cudaFuncAttributes kernel{};
    throw_on_error(cudaFuncGetAttributes(&kernel, read_within_cluster));
    if (kernel.ptxVersion < 90) GTEST_SKIP() << "this needs a device with clusters, and code for it";
  }
};

TEST_F(ClustersOnACard, BlocksShareTheirMemory) {
  device_buffer<unsigned> seen(6);
  launch(read_within_cluster, launch_config(6, 1).cluster(3), seen);
  EXPECT_EQ(to_vector(seen), (std::vector{1U, 2U, 0U, 4U, 5U, 3U}));
  launch(read_within_cluster, launch_config(6, 1).cluster(2).cooperative(), seen);
  EXPECT_EQ(to_vector(seen), (std::vector{1U, 0U, 3U, 2U, 5U, 4U}));
}

TEST_F(ClustersOnACard, ACooperativeGridOfThemMustBeResident) {
  EXPECT_REFUSED(launch(nothing, launch_config(65536, 1024).cluster(4).cooperative()), bad_launch,
                 "65536 blocks", "4 blocks in each of");
}

TEST_F(ClustersOnACard, TheKernelMayDeclareThem) {
  launch(in_pairs, {4, 32});
  EXPECT_REFUSED(launch(in_pairs, {3, 32}), bad_launch, "grid x is 3", "cluster x, 2");
  EXPECT_REFUSED(launch(in_pairs, launch_config(4, 32).cluster(4)), bad_launch, "4x1x1",
                 "__cluster_dims__ is 2x1x1");
}
#endif

unsigned flags_of(const stream& s) {
  unsigned flags = 0;
  throw_on_error(cudaStreamGetFlags(s.get(), &flags));
  return flags;
}

static_assert(!std::is_constructible_v<stream, int>, "stream(0) would look like the default stream");

TEST(Priorities, AStreamGetsTheNearestThatTheDeviceHas) {
  int lowest = 0, highest = 0;
  throw_on_error(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  const stream urgent(stream_priority::highest), above_normal(non_blocking, stream_priority{-1});
  EXPECT_EQ(urgent.priority(), highest);
  EXPECT_EQ(stream_ref(urgent.get()).priority(), highest);
  EXPECT_EQ(flags_of(urgent), unsigned{cudaStreamDefault});
  EXPECT_EQ(stream_ref(above_normal.get()).priority(), -1);
  EXPECT_EQ(flags_of(above_normal), unsigned{cudaStreamNonBlocking});
  EXPECT_EQ(stream(stream_priority{1000000}).priority(), lowest);
  EXPECT_EQ(stream().priority(), 0);
  EXPECT_EQ(stream_ref().priority(), 0);
}

TEST(Priorities, AStreamThatIsGoneHasNone) {
  stream s(stream_priority::lowest);
  const stream_ref reference = s;
  s = stream();
  EXPECT_REFUSED(reference.priority(), unallocated, "destroyed");
}

TEST(Events, OneWithoutTimingCannotBeTimed) {
  event timed, untimed(no_timing);
  timed.record();
  untimed.record();
  untimed.synchronize();
  EXPECT_TRUE(untimed.ready());
  float ms = 0;
  EXPECT_NE(cudaEventElapsedTime(&ms, timed.get(), untimed.get()), cudaSuccess);
  cudaGetLastError();
  EXPECT_REFUSED(elapsed_ms(timed, untimed), cuda, "stop event", "no_timing");
  std::swap(timed, untimed);
  EXPECT_REFUSED(elapsed_ms(timed, untimed), cuda, "start event", "no_timing");
  EXPECT_GE(elapsed_ms(untimed, untimed), 0.0F);
}

struct frameworks_event {
  operator cudaEvent_t() const { return handle; }
  cudaEvent_t handle = nullptr;
};

TEST(Events, AStreamWaitsForARawOne) {
  const stream first(non_blocking), second(non_blocking), third(non_blocking);
  event opened(no_timing), second_done(no_timing), third_done(no_timing);
  {
    support::gate gate;
    gate.close(first);
    opened.record(first);
    second.wait(opened.get());
    stream_ref(third.get()).wait(frameworks_event{opened.get()});
    second_done.record(second);
    third_done.record(third);
    EXPECT_FALSE(second_done.ready());
    EXPECT_FALSE(third_done.ready());
  }
  EXPECT_TRUE(second_done.ready() && third_done.ready());
  EXPECT_REFUSED(second.wait(frameworks_event{}), unallocated, "event to wait for is null");
}

}  // namespace

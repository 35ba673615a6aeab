// What puts two accesses of one launch in order. Each kernel races without it.
#include "accesses/fixture.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/atomic>
#include <cuda/barrier>

namespace accesses {
namespace {

namespace cg = cooperative_groups;

using Ordering = watched;

__global__ void hand_over(int* out, bool waits) {
  __shared__ int tile[32];
  if (threadIdx.x == 0) tile[16] = 5;  // [write]
  if (waits) __syncthreads();
  if (threadIdx.x == 40) *out = tile[16];  // [read]
}

TEST_F(Ordering, ABarrier) {
  const raw<int> out(1);
  hand_over<<<1, 128>>>(out, true);
  EXPECT_TRUE(nothing_is_found());
  hand_over<<<1, 128>>>(out, false);  // [launch]
  EXPECT_REPORT(
      only_warning(), data_race,
      "two threads use byte 64 of the shared array \"tile\", and nothing orders them",
      entry("write", "write") + ", block (0,0,0), thread (0,0,0)",
      entry("read", "read") + ", block (0,0,0), thread (40,0,0)",
      entry("launched", "launch") + ", kernel accesses::hand_over, 1 block of 128 threads, device 0",
      "a __syncthreads() is missing between them");
}

__global__ void hand_over_in_grid(int* cell, int* out, bool waits) {
  const cg::grid_group grid = cg::this_grid();
  grid.sync();
  if (grid.thread_rank() == 70) *cell += 1;  // [write]
  if (waits) grid.sync();
  if (grid.thread_rank() == 3) *out = *cell;  // [read]
}

TEST_F(Ordering, AGridBarrier) {
  const raw<int> cell(1), out(1);
  int *from = cell, *to = out;
  bool waits = true;
  void* arguments[] = {static_cast<void*>(&from), static_cast<void*>(&to), &waits};
  cudaLaunchCooperativeKernel(hand_over_in_grid, 3, 64, arguments);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  waits = false;
  cudaLaunchCooperativeKernel(hand_over_in_grid, 3, 64, arguments);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void hand_over_in_wide_tile(int* cell, int* out, unsigned reader) {
  if (threadIdx.x == 0) *cell += 1;  // [write]
  cg::tiled_partition<128>(cg::this_thread_block()).sync();
  if (threadIdx.x == reader) *out = *cell;  // [read]
}

TEST_F(Ordering, ATileOfSeveralWarpsOrdersItsOwnThreads) {
  const raw<int> cell(1), out(1);
  hand_over_in_wide_tile<<<1, 256>>>(cell, out, 127);
  EXPECT_TRUE(nothing_is_found());
  hand_over_in_wide_tile<<<1, 256>>>(cell, out, 128);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void copy_and_read(const int* in, int* out, bool waits) {
  __shared__ int staged[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in, sizeof staged);  // [copy]
  if (waits) cg::wait(block);
  if (threadIdx.x == 63) *out = staged[0];  // [read]
}

TEST_F(Ordering, TheWaitForAGroupsCopy) {
  const raw<int> in(64), out(1);
  copy_and_read<<<1, 64>>>(in, out, true);
  EXPECT_TRUE(nothing_is_found());
  copy_and_read<<<1, 64>>>(in, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "copy"), entry("read", "read"));
}

__global__ void hand_over_in_warp(int* cell, int* out, unsigned reader) {
  if (threadIdx.x == 0) *cell += 1;  // [write]
  __syncwarp();
  if (threadIdx.x == reader) *out = *cell;  // [read]
}

TEST_F(Ordering, AWarpFunctionForItsOwnWarp) {
  const raw<int> cell(1), out(1);
  hand_over_in_warp<<<1, 64>>>(cell, out, 31);
  EXPECT_TRUE(nothing_is_found());
  hand_over_in_warp<<<1, 64>>>(cell, out, 32);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void hand_over_in_tile(int* cell, int* out, unsigned reader) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (threadIdx.x == 0) *cell += 1;  // [write]
  tile.sync();
  if (threadIdx.x == reader) *out = *cell;  // [read]
}

TEST_F(Ordering, AGroupFunctionForItsOwnGroup) {
  const raw<int> cell(1), out(1);
  hand_over_in_tile<<<1, 32>>>(cell, out, 7);
  EXPECT_TRUE(nothing_is_found());
  hand_over_in_tile<<<1, 32>>>(cell, out, 8);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void hand_over_at_barrier(int* cell, int* out, bool waits) {
#ifdef __clang_analyzer__  // As a CUDA compiler, clang refuses a shared variable with a constructor.
  cuda::barrier<cuda::thread_scope_block> barrier;
#else
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
#endif
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  if (threadIdx.x == 0) *cell += 1;  // [write]
  if (waits) barrier.arrive_and_wait();
  if (threadIdx.x == 40) *out = *cell;  // [read]
}

TEST_F(Ordering, ACudaBarrier) {
  const raw<int> cell(1), out(1);
  hand_over_at_barrier<<<1, 64>>>(cell, out, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  hand_over_at_barrier<<<1, 64>>>(cell, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

// In the kernels below, whichever block arrives last reads what the other has written.

__global__ void publish_with_atomic(int* parts, int* arrived, int* out, bool is_ordered) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> count(*arrived);
  parts[blockIdx.x] += 1;  // [write]
  const int before = is_ordered ? count.fetch_add(1, cuda::memory_order_acq_rel)
                                : count.fetch_add(1, cuda::memory_order_relaxed);
  if (before == 1) *out = parts[1 - blockIdx.x];  // [read]
}

TEST_F(Ordering, ReleaseAndAcquireButNotRelaxedAtomics) {
  const raw<int> parts(2), arrived(2), out(1);
  publish_with_atomic<<<2, 1>>>(parts, arrived, out, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  publish_with_atomic<<<2, 1>>>(parts, arrived + 1, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void publish_with_fence(int* parts, int* arrived, int* out, bool has_fence) {
  parts[blockIdx.x] += 1;  // [write]
  if (has_fence) __threadfence();
  if (atomicAdd(arrived, 1) == 1) *out = parts[1 - blockIdx.x];  // [read]
}

TEST_F(Ordering, TheFenceOfTheWriterAndAnAtomicFlag) {
  const raw<int> parts(2), arrived(2), out(1);
  publish_with_fence<<<2, 1>>>(parts, arrived, out, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  publish_with_fence<<<2, 1>>>(parts, arrived + 1, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"), "__threadfence()");
}

__global__ void publish_through_barriers(int* parts, int* arrived, int* out, bool waits) {
  __shared__ bool is_last;
  if (threadIdx.x == 40) parts[blockIdx.x] += 1;  // [write]
  if (waits) __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(arrived, 1) == 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x == 50) *out = parts[1 - blockIdx.x];  // [read]
}

TEST_F(Ordering, OrderCarriesOnThroughBarriers) {
  const raw<int> parts(2), arrived(2), out(1);
  publish_through_barriers<<<2, 64>>>(parts, arrived, out, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  publish_through_barriers<<<2, 64>>>(parts, arrived + 1, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

__global__ void publish_with_volatile(int* cell, volatile int* ready, int* out, bool has_fence) {
  if (threadIdx.x == 0) {
    *cell += 1;  // [write]
    if (has_fence) __threadfence();
    *ready = 1;
  } else if (threadIdx.x == 32) {
    while (*ready == 0) __nanosleep(1);
    *out = *cell;  // [read]
  }
}

TEST_F(Ordering, AFenceAndAVolatileFlag) {
  const raw<int> cell(1), ready(2), out(1);
  publish_with_volatile<<<1, 64>>>(cell, ready, out, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 1);
  publish_with_volatile<<<1, 64>>>(cell, ready + 1, out, false);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "write"), entry("read", "read"));
}

}  // namespace
}  // namespace accesses

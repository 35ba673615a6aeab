// Tiles of several warps.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "each_thread.cuh"

namespace {

namespace cg = cooperative_groups;
using conformance::expect_each_thread;

constexpr unsigned threads = 256;

template <unsigned Size>
__device__ auto own_tile() {
  __shared__ cg::block_tile_memory<threads> scratch;
  return cg::tiled_partition<Size>(cg::this_thread_block(scratch));
}

__global__ void mirror_in_odd_tiles(unsigned* out) {
  __shared__ unsigned staged[threads];
  const auto tile = own_tile<64>();
  staged[threadIdx.x] = tile.meta_group_size() * 1000 + tile.meta_group_rank() * 100 + tile.thread_rank();
  const bool mirrors = tile.meta_group_rank() % 2 == 1;
  if (mirrors) tile.sync();
  out[threadIdx.x] = staged[mirrors ? threadIdx.x ^ 63 : threadIdx.x];
}

TEST(WideTiles, SyncWithoutTheRestOfTheBlock) {
  expect_each_thread(mirror_in_odd_tiles, threads, [](unsigned t) {
    return 4000 + t / 64 * 100 + (t / 64 % 2 == 1 ? 63 - t % 64 : t % 64);
  });
}

__global__ void shuffle_and_vote(unsigned* out) {
  const auto tile = own_tile<128>();
  const unsigned chosen = tile.shfl(threadIdx.x, 70);
  const unsigned any = tile.any(threadIdx.x == 100) != 0;
  const unsigned all = tile.all(threadIdx.x != 100) != 0;
  out[threadIdx.x] = chosen * 100 + any * 10 + all;
}

TEST(WideTiles, ShuffleAndVote) {
  expect_each_thread(shuffle_and_vote, threads, [](unsigned t) { return t < 128 ? 7010 : 19801; });
}

__global__ void reduce_and_scan(unsigned* out) {
  const auto tile = own_tile<128>();
  const unsigned sum = cg::reduce(tile, threadIdx.x, cg::plus<unsigned>());
  const unsigned inclusive = cg::inclusive_scan(tile, 3U);
  out[threadIdx.x] = sum * 1000 + inclusive + cg::exclusive_scan(tile, 2U);
}

TEST(WideTiles, ReduceAndScan) {
  expect_each_thread(reduce_and_scan, threads,
                     [](unsigned t) { return (t < 128 ? 8128 : 24512) * 1000 + t % 128 * 5 + 3; });
}

}  // namespace

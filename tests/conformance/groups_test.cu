#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "each_thread.cuh"

namespace {

namespace cg = cooperative_groups;
using conformance::expect_each_thread;

__device__ unsigned sum_through_memory(const cg::thread_group& group, unsigned* scratch, unsigned value) {
  scratch[group.thread_rank()] = value;
  group.sync();
  unsigned sum = 0;
  for (unsigned i = 0; i < group.size(); ++i) sum += scratch[i];
  cg::sync(group);
  return sum;
}

__global__ void sum_block_and_tiles(unsigned* out) {
  __shared__ unsigned scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const unsigned rank = block.thread_rank();
  const unsigned of_block = sum_through_memory(block, scratch, rank);
  const unsigned of_tile = sum_through_memory(cg::tiled_partition(block, 4), scratch + rank / 4 * 4, rank);
  out[rank] = of_block * 1000 + of_tile;
}

TEST(Groups, ABlockAndADynamicTileAreBothThreadGroups) {
  expect_each_thread(sum_block_and_tiles, dim3(8, 4, 2), [](unsigned t) { return 2016000 + t / 4 * 16 + 6; });
}

__global__ void rank_in_grid(unsigned long long* out) {
  const cg::grid_group grid = cg::this_grid();
  out[grid.thread_rank()] = grid.size() * 100 + grid.block_rank();
}

TEST(Groups, AGridRanksItsThreadsBlockByBlock) {
  const conformance::device_array<unsigned long long> out(6 * 8);
  rank_in_grid<<<dim3(3, 2), dim3(4, 2)>>>(out.data());
  const auto values = out.read();
  for (unsigned t = 0; t < values.size(); ++t) EXPECT_EQ(values[t], 4800 + t / 8);
}

__global__ void rank_in_tiles(unsigned* out) {
  const cg::thread_block_tile<16> outer = cg::tiled_partition<16>(cg::this_thread_block());
  const auto inner = cg::tiled_partition<4>(outer);
  out[threadIdx.x] = outer.meta_group_size() * 10000 + outer.meta_group_rank() * 1000 +
                     inner.meta_group_size() * 100 + inner.meta_group_rank() * 10 + inner.thread_rank();
}

TEST(Tiles, KnowTheirPlaceInTheirParent) {
  expect_each_thread(rank_in_tiles, 96,
                     [](unsigned t) { return 60400 + t / 16 * 1000 + t % 16 / 4 * 10 + t % 4; });
}

__global__ void shuffle_in_tiles(uint4* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const uint4 mine{tile.shfl(threadIdx.x, 2), tile.shfl_up(threadIdx.x, 2), tile.shfl_down(threadIdx.x, 2),
                   threadIdx.x};
  out[threadIdx.x ^ 1] = tile.shfl_xor(mine, 1);
}

TEST(Tiles, ShuffleNumbersAndStructs) {
  const conformance::device_array<uint4> out(64);
  shuffle_in_tiles<<<1, 64>>>(out.data());
  const auto values = out.read();
  for (unsigned t = 0; t < values.size(); ++t) {
    EXPECT_EQ(values[t].x, t / 8 * 8 + 2);
    EXPECT_EQ(values[t].y, t % 8 < 2 ? t : t - 2);
    EXPECT_EQ(values[t].z, t % 8 < 6 ? t + 2 : t);
    EXPECT_EQ(values[t].w, t);
  }
}

__global__ void vote_in_tiles(unsigned* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const bool is_chosen = threadIdx.x < 19;
  const unsigned ballot = tile.ballot(is_chosen);
  const unsigned any = tile.any(is_chosen) != 0;
  const unsigned all = tile.all(is_chosen) != 0;
  out[threadIdx.x] = ballot << 8 | any << 4 | all;
}

TEST(Tiles, VoteByRank) {
  expect_each_thread(vote_in_tiles, 32, [](unsigned t) { return t < 16 ? 0xff11 : t < 24 ? 0x0710 : 0; });
}

template <class T, class Operator>
__global__ void reduce_tiles(T* out) {
  out[threadIdx.x] = cg::reduce(cg::tiled_partition<16>(cg::this_thread_block()),
                                static_cast<T>(threadIdx.x + 1), Operator());
}

__global__ void multiply_tiles(unsigned* out) {
  const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
  out[threadIdx.x] = cg::reduce(tile, threadIdx.x + 1, [](unsigned a, unsigned b) { return a * b; });
}

TEST(Tiles, ReduceForEveryThread) {
  expect_each_thread(reduce_tiles<float, cg::plus<float>>, 64, [](unsigned t) { return t / 16 * 256 + 136; });
  expect_each_thread(reduce_tiles<int, cg::less<int>>, 64, [](unsigned t) { return t / 16 * 16 + 1; });
  expect_each_thread(reduce_tiles<double, cg::greater<double>>, 64,
                     [](unsigned t) { return t / 16 * 16 + 16; });
  expect_each_thread(reduce_tiles<int, cg::bit_and<int>>, 16, [](unsigned) { return 0; });
  expect_each_thread(reduce_tiles<int, cg::bit_or<int>>, 16, [](unsigned) { return 31; });
  expect_each_thread(reduce_tiles<int, cg::bit_xor<int>>, 16, [](unsigned) { return 16; });
  expect_each_thread(multiply_tiles, 8, [](unsigned t) { return t < 4 ? 24 : 1680; });
}

__global__ void scan_tiles(unsigned* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const unsigned inclusive = cg::inclusive_scan(tile, 3U);
  out[threadIdx.x] = inclusive * 100 + cg::exclusive_scan(tile, 2U, cg::plus<unsigned>());
}

TEST(Tiles, Scan) {
  expect_each_thread(scan_tiles, 32, [](unsigned t) { return (t % 8 + 1) * 300 + t % 8 * 2; });
}

__global__ void sum_by_label(unsigned* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group same = cg::labeled_partition(warp, static_cast<int>(threadIdx.x % 3));
  const cg::coalesced_group half = cg::binary_partition(warp, threadIdx.x < 5);
  out[threadIdx.x] =
      cg::reduce(same, threadIdx.x, cg::plus<unsigned>()) * 10000 + same.thread_rank() * 100 + half.size();
}

TEST(Groups, PartitionsByLabelRankTheirOwnThreads) {
  expect_each_thread(sum_by_label, 32, [](unsigned t) {
    const unsigned sums[] = {165, 176, 155};
    return sums[t % 3] * 10000 + t / 3 * 100 + (t < 5 ? 5 : 27);
  });
}

// Which threads are coalesced is up to the device, but any choice gives each a ticket of its own.
__device__ unsigned take_ticket(unsigned* counter) {
  const cg::coalesced_group group = cg::coalesced_threads();
  unsigned first = 0;
  if (group.thread_rank() == 0) first = atomicAdd(counter, group.size());
  return group.shfl(first, 0) + group.thread_rank();
}

__global__ void use_tickets(unsigned* counter, unsigned* uses) {
  if (threadIdx.x % 3 == 0) atomicAdd(&uses[take_ticket(counter)], 1U);
}

TEST(Groups, CoalescedThreadsShareOneAtomic) {
  const conformance::device_array<unsigned> counter(1), uses(2 * 34);
  use_tickets<<<2, 100>>>(counter.data(), uses.data());
  EXPECT_EQ(uses.read(), std::vector<unsigned>(uses.size(), 1));
}

}  // namespace

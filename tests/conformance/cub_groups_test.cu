// CUB's algorithms for a warp and for a block.
#include <algorithm>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>
#include <numeric>

#include "support.cuh"

namespace {

using conformance::device_array;

constexpr int threads = 96;
constexpr int items = 4;

template <class T>
std::vector<T> scrambled(int count) {
  std::vector<T> values;
  values.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) values.push_back(static_cast<T>(i * 7919 % 1009 - 500));
  return values;
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

template <class T, cub::BlockReduceAlgorithm Algorithm>
__global__ void block_sum(T* values, int count) {
  using reduce = cub::BlockReduce<T, threads, Algorithm>;
  __shared__ typename reduce::TempStorage storage;
  const T total = reduce(storage).Sum(values[threadIdx.x], count);
  if (threadIdx.x == 0) values[0] = total;
}

template <class T, cub::BlockReduceAlgorithm Algorithm>
void expect_block_sums() {
  const std::vector<T> terms = scrambled<T>(threads);
  for (const int count : {threads, 41}) {
    const device_array<T> values(terms);
    block_sum<T, Algorithm><<<1, threads>>>(values.data(), count);
    EXPECT_EQ(values.read()[0], std::accumulate(terms.begin(), terms.begin() + count, T{})) << count;
  }
}

TEST(CubBlock, Reduces) {
  expect_block_sums<float, cub::BLOCK_REDUCE_WARP_REDUCTIONS>();
  expect_block_sums<long long, cub::BLOCK_REDUCE_WARP_REDUCTIONS>();
  expect_block_sums<double, cub::BLOCK_REDUCE_RAKING>();
  expect_block_sums<int, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>();
}

template <cub::BlockLoadAlgorithm Load, cub::BlockScanAlgorithm Scan, cub::BlockStoreAlgorithm Store>
__global__ void block_scan(int* values) {
  using load = cub::BlockLoad<int, threads, items, Load>;
  using scan = cub::BlockScan<int, threads, Scan>;
  using store = cub::BlockStore<int, threads, items, Store>;
  __shared__ union {
    typename load::TempStorage loading;
    typename scan::TempStorage scanning;
    typename store::TempStorage storing;
  } storage;
  int mine[items];
  load(storage.loading).Load(values, mine);
  __syncthreads();
  scan(storage.scanning).InclusiveSum(mine, mine);
  __syncthreads();
  store(storage.storing).Store(values, mine);
}

TEST(CubBlock, LoadsScansAndStores) {
  const std::vector<int> terms = scrambled<int>(threads * items);
  std::vector<int> sums(terms.size());
  std::partial_sum(terms.begin(), terms.end(), sums.begin());
  for (const auto kernel :
       {block_scan<cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_SCAN_RAKING, cub::BLOCK_STORE_TRANSPOSE>,
        block_scan<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_SCAN_WARP_SCANS, cub::BLOCK_STORE_VECTORIZE>}) {
    const device_array<int> values(terms);
    kernel<<<1, threads>>>(values.data());
    EXPECT_EQ(values.read(), sums);
  }
}

__global__ void block_sort(float* keys) {
  using sort = cub::BlockRadixSort<float, threads, items>;
  __shared__ sort::TempStorage storage;
  const int rank = static_cast<int>(threadIdx.x);
  float mine[items];
  cub::LoadDirectBlocked(rank, keys, mine);
  sort(storage).Sort(mine);
  cub::StoreDirectBlocked(rank, keys, mine);
}

TEST(CubBlock, Sorts) {
  const device_array<float> keys(scrambled<float>(threads * items));
  block_sort<<<1, threads>>>(keys.data());
  EXPECT_EQ(keys.read(), sorted(scrambled<float>(threads * items)));
}

struct larger {
  __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

/// Groups of `Lanes` threads each find their largest rank, and count their members.
template <unsigned Lanes>
__global__ void reduce_and_scan(int* largest, int* positions) {
  using reduce = cub::WarpReduce<int, Lanes>;
  using scan = cub::WarpScan<int, Lanes>;
  __shared__ typename reduce::TempStorage reducing[4];
  __shared__ typename scan::TempStorage scanning[4];
  const unsigned group = threadIdx.x / Lanes;
  const int result = reduce(reducing[group]).Reduce(static_cast<int>(threadIdx.x), larger{});
  if (threadIdx.x % Lanes == 0) largest[group] = result;
  scan(scanning[group]).ExclusiveSum(1, positions[threadIdx.x]);
}

TEST(CubWarp, ReducesAndScansInLogicalWarps) {
  const device_array<int> largest(4), positions(32);
  reduce_and_scan<8><<<1, 32>>>(largest.data(), positions.data());
  EXPECT_EQ(largest.read(), (std::vector<int>{7, 15, 23, 31}));
  EXPECT_EQ(positions.read()[21], 5);

  // Without a power of two, the lanes meet in shared memory.
  reduce_and_scan<7><<<1, 7>>>(largest.data(), positions.data());
  EXPECT_EQ(largest.read()[0], 6);
  EXPECT_EQ(positions.read()[6], 6);
}

struct less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};

__global__ void warp_sort(int* keys) {
  using load = cub::WarpLoad<int, items, cub::WARP_LOAD_TRANSPOSE>;
  using sort = cub::WarpMergeSort<int, items>;
  using store = cub::WarpStore<int, items, cub::WARP_STORE_TRANSPOSE>;
  __shared__ load::TempStorage loading;
  __shared__ sort::TempStorage sorting;
  __shared__ store::TempStorage storing;
  int mine[items];
  load(loading).Load(keys, mine);
  sort(sorting).Sort(mine, less{});
  store(storing).Store(keys, mine);
}

TEST(CubWarp, LoadsSortsAndStores) {
  const device_array<int> keys(scrambled<int>(32 * items));
  warp_sort<<<1, 32>>>(keys.data());
  EXPECT_EQ(keys.read(), sorted(scrambled<int>(32 * items)));
}

}  // namespace

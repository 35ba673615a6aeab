#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <cuda/barrier>
#include <numeric>

#include "support.cuh"

namespace {

namespace cg = cooperative_groups;
using conformance::device_array;

constexpr unsigned threads = 64;

template <class T>
std::vector<T> counting(std::size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return values;
}

__global__ void reverse_bytes(char* out, const char* in, unsigned count) {
  __shared__ char staged[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in, count);
  cg::wait(block);
  for (unsigned i = threadIdx.x; i < count; i += threads) out[i] = staged[count - 1 - i];
}

TEST(GroupCopies, TakeAnyNumberOfBytesFromAnyAddress) {
  const std::vector<char> values = counting<char>(102);
  const device_array<char> in(values), out(101);
  reverse_bytes<<<1, threads>>>(out.data(), in.data() + 1, 101);
  EXPECT_EQ(out.read(), std::vector<char>(values.rbegin(), values.rend() - 1));
}

__global__ void copy_the_lesser_count(int* out, const int* in) {
  __shared__ int staged[threads];
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  staged[threadIdx.x] = 0;
  tile.sync();
  cg::memcpy_async(tile, staged + tile.meta_group_rank() * 32, 32, in, 3);
  cg::wait(tile);
  out[threadIdx.x] = staged[threadIdx.x ^ 1];
}

TEST(GroupCopies, CopyTheLesserCountOfElements) {
  const device_array<int> in(counting<int>(32)), out(threads);
  copy_the_lesser_count<<<1, threads>>>(out.data(), in.data());
  std::vector<int> expected(threads);
  for (unsigned t = 0; t < threads; ++t) expected[t ^ 1] = t % 32 < 3 ? static_cast<int>(t % 32) + 1 : 0;
  EXPECT_EQ(out.read(), expected);
}

__global__ void sum_two_stages(int* out, const int* in) {
  __shared__ int4 storage[2][threads / 4];
  const cg::thread_block block = cg::this_thread_block();
  int* const stages[] = {&storage[0][0].x, &storage[1][0].x};
  cg::memcpy_async(block, stages[0], in, sizeof storage[0]);
  cg::memcpy_async(block, stages[1], in + threads, cuda::aligned_size_t<16>(sizeof storage[1]));
  cg::wait_prior<1>(block);
  const int first = stages[0][threads - 1 - threadIdx.x];
  cg::wait(block);
  out[threadIdx.x] = first + stages[1][threadIdx.x];
}

TEST(GroupCopies, CompleteInTheirOrder) {
  const device_array<int> in(counting<int>(2 * threads)), out(threads);
  sum_two_stages<<<1, threads>>>(out.data(), in.data());
  EXPECT_EQ(out.read(), std::vector<int>(threads, 2 * threads + 1));
}

}  // namespace

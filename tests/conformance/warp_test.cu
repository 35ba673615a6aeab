#include "each_thread.cuh"

namespace {

using conformance::expect_each_thread;

constexpr unsigned all_lanes = 0xffffffff;

__global__ void vote_at_barriers(int* out) {
  const int count = __syncthreads_count(threadIdx.x % 3 == 0);
  const int all = __syncthreads_and(threadIdx.x < 96) != 0;
  const int not_all = __syncthreads_and(threadIdx.x != 70) != 0;
  const int some = __syncthreads_or(threadIdx.x == 70) != 0;
  const int none = __syncthreads_or(0) != 0;
  out[threadIdx.x] = count * 10000 + all * 1000 + not_all * 100 + some * 10 + none;
}

TEST(Barriers, CountAndCombinePredicates) {
  expect_each_thread(vote_at_barriers, 96, [](unsigned) { return 321010; });
}

template <int Width>
__global__ void shuffle_index(unsigned* out) {
  out[threadIdx.x] = __shfl_sync(all_lanes, threadIdx.x, 11, Width);
}
template <int Width>
__global__ void shuffle_up(unsigned* out) {
  out[threadIdx.x] = __shfl_up_sync(all_lanes, threadIdx.x, 3, Width);
}
template <int Width>
__global__ void shuffle_down(unsigned* out) {
  out[threadIdx.x] = __shfl_down_sync(all_lanes, threadIdx.x, 3, Width);
}
template <int Width>
__global__ void shuffle_xor(unsigned* out) {
  out[threadIdx.x] = __shfl_xor_sync(all_lanes, threadIdx.x, 9, Width);
}

TEST(Shuffles, AnIndexWrapsAroundInItsSegment) {
  expect_each_thread(shuffle_index<32>, 64, [](unsigned t) { return t / 32 * 32 + 11; });
  expect_each_thread(shuffle_index<8>, 64, [](unsigned t) { return t / 8 * 8 + 3; });
}

TEST(Shuffles, LanesAtTheEdgeOfASegmentKeepTheirValue) {
  expect_each_thread(shuffle_up<32>, 64, [](unsigned t) { return t % 32 < 3 ? t : t - 3; });
  expect_each_thread(shuffle_up<8>, 64, [](unsigned t) { return t % 8 < 3 ? t : t - 3; });
  expect_each_thread(shuffle_down<32>, 64, [](unsigned t) { return t % 32 < 29 ? t + 3 : t; });
  expect_each_thread(shuffle_down<8>, 64, [](unsigned t) { return t % 8 < 5 ? t + 3 : t; });
}

TEST(Shuffles, AButterflyReachesEarlierSegmentsOnly) {
  expect_each_thread(shuffle_xor<32>, 64, [](unsigned t) { return t ^ 9; });
  expect_each_thread(shuffle_xor<8>, 64, [](unsigned t) { return (t & 8) != 0 ? t ^ 9 : t; });
}

template <class T>
__global__ void swap_with_neighbour(T* out) {
  const auto mine = static_cast<T>(threadIdx.x * -0x100000003LL);
  out[threadIdx.x] = static_cast<T>(__shfl_xor_sync(all_lanes, mine, 1));
}

TEST(Shuffles, CarryEveryArithmeticType) {
  const auto neighbours = [](unsigned t) { return (t ^ 1) * -0x100000003LL; };
  expect_each_thread(swap_with_neighbour<signed char>, 32, neighbours);
  expect_each_thread(swap_with_neighbour<unsigned short>, 32, neighbours);
  expect_each_thread(swap_with_neighbour<float>, 32, neighbours);
  expect_each_thread(swap_with_neighbour<double>, 32, neighbours);
  expect_each_thread(swap_with_neighbour<long long>, 32, neighbours);
  expect_each_thread(swap_with_neighbour<std::size_t>, 32, neighbours);
}

__global__ void shuffle_in_branches(unsigned* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_sync(0x55555555, threadIdx.x, 30);
  } else {
    out[threadIdx.x] = __shfl_sync(0xaaaaaaaa, threadIdx.x, 1);
  }
}

TEST(Shuffles, DisjointMasksMeetSeparately) {
  expect_each_thread(shuffle_in_branches, 32, [](unsigned t) { return t % 2 == 0 ? 30 : 1; });
}

__global__ void read_first_lane(unsigned* out) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[rank] = __shfl_sync(all_lanes, rank, 0);
}

TEST(Warps, AreCutFromA3dBlockInRankOrder) {
  expect_each_thread(read_first_lane, dim3(6, 4, 4), [](unsigned t) { return t / 32 * 32; });
}

__global__ void sum_block(unsigned* out) {
  __shared__ unsigned partial[32];
  unsigned sum = threadIdx.x;
  for (unsigned delta = 16; delta != 0; delta /= 2) sum += __shfl_down_sync(all_lanes, sum, delta);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = partial[threadIdx.x];
    __syncwarp();
    for (int bit = 16; bit != 0; bit /= 2) sum += __shfl_xor_sync(all_lanes, sum, bit);
    if (threadIdx.x == 31) partial[0] = sum;
  }
  __syncthreads();
  out[threadIdx.x] = partial[0];
}

TEST(Warps, WorkTogetherWithBarriers) {
  expect_each_thread(sum_block, 1024, [](unsigned) { return 1023 * 512; });
}

__global__ void count_active(unsigned* out) { out[threadIdx.x] = __activemask(); }
__global__ void ballot_of_odd(unsigned* out) {
  out[threadIdx.x] = __ballot_sync(all_lanes, threadIdx.x % 2 != 0);
}

TEST(Warps, TheLastOneMayBePartial) {
  expect_each_thread(count_active, 40, [](unsigned t) { return t < 32 ? all_lanes : 0xff; });
  expect_each_thread(ballot_of_odd, 40, [](unsigned t) { return t < 32 ? 0xaaaaaaaa : 0xaa; });
}

__global__ void vote_after_returns(unsigned* out) {
  if (threadIdx.x % 32 >= 20) return;
  out[threadIdx.x] = __ballot_sync(all_lanes, 1);
}

TEST(Warps, DoNotWaitForLanesThatReturned) {
  expect_each_thread(vote_after_returns, 64, [](unsigned t) { return t % 32 < 20 ? 0xfffff : 0; });
}

__global__ void vote(int* out) {
  const bool is_chosen = threadIdx.x < 32 || threadIdx.x == 40;
  const int any = __any_sync(all_lanes, is_chosen) != 0;
  const int all = __all_sync(all_lanes, is_chosen) != 0;
  const int uniform = __uni_sync(all_lanes, is_chosen) != 0;
  out[threadIdx.x] = any * 100 + all * 10 + uniform;
}

TEST(Votes, TellAnyFromAll) {
  expect_each_thread(vote, 96, [](unsigned t) { return t < 32 ? 111 : t < 64 ? 100 : 1; });
}

__global__ void match_any(unsigned* out) {
  out[threadIdx.x] = __match_any_sync(all_lanes, (threadIdx.x % 4ULL) << 40);
}

__global__ void match_all(unsigned* out) {
  int all_match = 0;
  const unsigned lanes = __match_all_sync(all_lanes, threadIdx.x == 40 ? 1.0F : 2.0F, &all_match);
  out[threadIdx.x] = lanes - (all_match != 0);
}

TEST(Matches, FindTheLanesWithTheSameValue) {
  expect_each_thread(match_any, 32, [](unsigned t) { return 0x11111111U << t % 4; });
  expect_each_thread(match_all, 64, [](unsigned t) { return t < 32 ? all_lanes - 1 : 0; });
}

// Needs compute capability 8.0, and a build for less may still be run on such a card.
__global__ void reduce(int* out) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const int mine = static_cast<int>(threadIdx.x) - 10;
  const auto bits = static_cast<unsigned>(mine);
  const unsigned mask = 0xffff;
  out[0] = __reduce_add_sync(mask, mine);
  out[1] = __reduce_min_sync(mask, mine);
  out[2] = __reduce_max_sync(mask, mine);
  out[3] = static_cast<int>(__reduce_min_sync(mask, bits));
  out[4] = static_cast<int>(__reduce_max_sync(mask, bits));
  out[5] = static_cast<int>(__reduce_and_sync(mask, threadIdx.x | 64));
  out[6] = static_cast<int>(__reduce_or_sync(mask, threadIdx.x));
  out[7] = static_cast<int>(__reduce_xor_sync(mask, threadIdx.x + 1));
#else
  out[0] = 0;
#endif
}

TEST(Reductions, RespectSignedness) {
  const conformance::device_array<int> out(8);
  reduce<<<1, 16>>>(out.data());
  if (out.read() == std::vector<int>(8)) GTEST_SKIP() << "built for a compute capability below 8.0";
  EXPECT_EQ(out.read(), (std::vector<int>{-40, -10, 5, 0, -1, 64, 15, 16}));
}

__global__ void wait_for_second_warp(unsigned* out) {
  __shared__ unsigned flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x >= 40) return;
  if (threadIdx.x >= 32) atomicExch(&flag, __ballot_sync(all_lanes, 1));
  while (atomicAdd(&flag, 0U) == 0) {
  }
  out[threadIdx.x] = atomicAdd(&flag, 0U);
}

TEST(Warps, OneMaySpinOnAnother) {
  expect_each_thread(wait_for_second_warp, 64, [](unsigned t) { return t < 40 ? 0xff : 0; });
}

}  // namespace

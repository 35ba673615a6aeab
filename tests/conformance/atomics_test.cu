#include <algorithm>
#include <climits>
#include <numeric>

#include "device_test.cuh"

namespace {

using conformance::device_array;
using conformance::in;

template <class T>
__device__ T* cell_with(T value) {
  __shared__ T cell;
  cell = in(value);
  return &cell;
}

// Expects that `function` returns the old value and leaves the new one.
#define UPDATES(function, before, after, ...)  \
  {                                            \
    auto* cell = cell_with(before);            \
    SAME(function(cell, __VA_ARGS__), before); \
    SAME(*cell, after);                        \
  }

DEVICE_TEST(Atomics, AddAndSubtractWrapAround){
    UPDATES(atomicAdd, INT_MAX, INT_MIN, 1) UPDATES(atomicAdd, ~0ULL, 1ULL, 2ULL)
        UPDATES(atomicAdd, 1.5F, 4.0F, 2.5F) UPDATES(atomicAdd, 1.5, 4.0, 2.5)
            UPDATES(atomicSub, INT_MIN, INT_MAX, 1) UPDATES(atomicSub, 0U, ~0U, 1U)}

DEVICE_TEST(Atomics, IncAndDecWrapAtTheirLimit){
    UPDATES(atomicInc, 4U, 5U, 5U) UPDATES(atomicInc, 5U, 0U, 5U) UPDATES(atomicInc, 9U, 0U, 5U)
        UPDATES(atomicDec, 4U, 3U, 5U) UPDATES(atomicDec, 0U, 5U, 5U) UPDATES(atomicDec, 9U, 5U, 5U)}

DEVICE_TEST(Atomics, CompareByTheirType){UPDATES(atomicMin, 1, -1, -1) UPDATES(atomicMin, 1U, 1U, ~0U)
                                             UPDATES(atomicMax, 1LL, 1LL, -1LL)
                                                 UPDATES(atomicMax, 1ULL, ~0ULL, ~0ULL)}

DEVICE_TEST(Atomics, CombineAndExchangeBits){
    UPDATES(atomicAnd, 12, 8, 10) UPDATES(atomicOr, 12U, 14U, 10U) UPDATES(atomicXor, 12ULL, 6ULL, 10ULL)
        UPDATES(atomicExch, 1.0F, -0.0F, -0.0F) UPDATES(atomicCAS, 1, 2, 1, 2)
            UPDATES(atomicCAS, 1ULL, 1ULL, 3ULL, 2ULL)}

__global__ void take_tickets(int* next, int* tickets, unsigned* largest) {
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  tickets[i] = atomicAdd_system(next, 1);
  atomicMax(largest, static_cast<unsigned>(atomicAdd_block(&in_block, 1)));
}

TEST(Atomics, GiveEachThreadItsOwnTicketInEveryScope) {
  const device_array<int> next(1);
  const device_array<int> tickets(8 * 96);
  const device_array<unsigned> largest(1);
  take_tickets<<<8, 96>>>(next.data(), tickets.data(), largest.data());

  std::vector<int> taken = tickets.read();
  std::sort(taken.begin(), taken.end());
  std::vector<int> expected(taken.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(taken, expected);
  EXPECT_EQ(largest.read()[0], 95U);
}

__global__ void float_maximum(float* result) {
  int* bits = reinterpret_cast<int*>(result);
  int seen = 0;
  int assumed = 0;
  do {
    assumed = seen;
    const float larger = fmaxf(__int_as_float(assumed), static_cast<float>(threadIdx.x * blockIdx.x));
    seen = atomicCAS(bits, assumed, __float_as_int(larger));
  } while (seen != assumed);
}

TEST(Atomics, CompareAndSwapBuildsOthers) {
  const device_array<float> result(1);
  float_maximum<<<4, 64>>>(result.data());
  EXPECT_EQ(result.read()[0], 189);
}

}  // namespace

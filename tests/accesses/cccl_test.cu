// Mistakes that show inside Thrust and CUB, whose reports must still name the user's lines.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>

#include <cub/block/block_reduce.cuh>

#include "accesses/fixture.hpp"

namespace accesses {
namespace {

using InThrust = watched;
using InCub = watched;

TEST_F(InThrust, ARangeThatIsTooLongNamesTheCall) {
  const raw<int> values(8);
  EXPECT_EQ(thrust::reduce(thrust::device, values.get(), values + 8), 0);
  EXPECT_TRUE(nothing_is_found());

  thrust::reduce(thrust::device, values.get(), values + 9);  // [reduce]
  EXPECT_REPORT(fault(), out_of_bounds, "read of 4 bytes at offset 32 of an allocation of 32 bytes",
                entry("launched", "reduce"));
}

struct add_to_bin {
  int* bins;
  int count;
  __device__ void operator()(int i) const {
    bins[i % count] += i;  // [add]
  }
};

TEST_F(InThrust, TwoCallsOfAFunctorRace) {
  const raw<int> bins(4);
  const thrust::counting_iterator<int> zero(0);
  thrust::for_each_n(thrust::device, zero, 4, add_to_bin{bins, 4});
  EXPECT_TRUE(nothing_is_found());

  thrust::for_each_n(thrust::device, zero, 4, add_to_bin{bins, 2});  // [for_each]
  EXPECT_REPORT(only_warning(), data_race, entry("write", "add"), entry("launched", "for_each"));
}

__global__ void sum_in_one_thread(const int* values, int count, int* total) {
  *total = thrust::reduce(thrust::device, values, values + count);  // [inner]
}

TEST_F(InThrust, AnAlgorithmInAKernelIsCheckedToo) {
  const raw<int> values(8), total(1);
  sum_in_one_thread<<<1, 1>>>(values, 8, total);
  EXPECT_TRUE(nothing_is_found());

  sum_in_one_thread<<<1, 1>>>(values, 9, total);
  EXPECT_REPORT(fault(), out_of_bounds, "offset 32", entry("at", "inner"));
}

__global__ void sum_twice(int* totals, bool has_barrier) {
  using reduction = cub::BlockReduce<int, 64>;
  __shared__ reduction::TempStorage storage;
  const int first = reduction(storage).Sum(1);  // [first]
  if (has_barrier) __syncthreads();
  const int second = reduction(storage).Sum(2);  // [second]
  if (threadIdx.x == 0) *totals = first + second;
}

TEST_F(InCub, StorageUsedAgainWithoutABarrierIsARace) {
  const raw<int> totals(1);
  sum_twice<<<1, 64>>>(totals, true);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(totals.load(), 192);

  sum_twice<<<1, 64>>>(totals, false);
  EXPECT_REPORT(only_warning(), data_race, "\"storage\"", marked("first"), marked("second"));
}

}  // namespace
}  // namespace accesses

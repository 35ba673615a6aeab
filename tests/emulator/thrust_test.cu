// Thrust's algorithms on raw device memory and a stream of their own, against the same on the host.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include "device_ints.hpp"

namespace {

constexpr int length = 300;

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

// `algorithm` gets a policy, sorted keys, unsorted values and room for as many as both, and returns a number.
template <class Algorithm>
void expect_as_on_host(const char* name, Algorithm algorithm) {
  SCOPED_TRACE(name);
  ints expected(std::size_t{4} * length);
  const auto run = [&](const auto& policy, int* memory) -> std::ptrdiff_t {
    int* const values = memory + length;
    return algorithm(policy, memory, values, values + length);
  };
  for (int i = 0; i < length; ++i) {
    expected.data()[i] = i / 3;
    expected.data()[length + i] = (i * 7919 + 5) % 101;
  }
  const device_ints memory(expected.size());
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  ASSERT_EQ(
      cudaMemcpyAsync(memory, expected.data(), expected.size() * sizeof(int), cudaMemcpyHostToDevice, stream),
      cudaSuccess);
  const std::ptrdiff_t result = run(thrust::cuda::par_nosync.on(stream), memory);
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(result, run(thrust::host, expected.data()));
  EXPECT_EQ(memory.read(), expected);
  cudaStreamDestroy(stream);
}

#define EXPECT_AS_ON_HOST(...)                                                                   \
  expect_as_on_host(#__VA_ARGS__,                                                                \
                    [](const auto& on, [[maybe_unused]] int* keys, [[maybe_unused]] int* values, \
                       [[maybe_unused]] int* out) { return __VA_ARGS__; })

TEST(ThrustAlgorithms, Search) {
  EXPECT_AS_ON_HOST(thrust::min_element(on, values, values + length) - values);
  EXPECT_AS_ON_HOST(thrust::minmax_element(on, values, values + length).second - values);
  EXPECT_AS_ON_HOST(thrust::find(on, values, values + length, 17) - values);
  EXPECT_AS_ON_HOST(thrust::lower_bound(on, keys, keys + length, 17) - keys);
  EXPECT_AS_ON_HOST(thrust::is_sorted_until(on, values, values + length) - values);
}

TEST(ThrustAlgorithms, Sum) {
  EXPECT_AS_ON_HOST(thrust::inner_product(on, keys, keys + length, values, 1));
  EXPECT_AS_ON_HOST(thrust::adjacent_difference(on, values, values + length, values) - values);
  EXPECT_AS_ON_HOST(thrust::reduce_by_key(on, keys, keys + length, values, out, out + length).first - out);
  EXPECT_AS_ON_HOST(thrust::exclusive_scan_by_key(on, keys, keys + length, values, out, 4) - out);
}

TEST(ThrustAlgorithms, Select) {
  EXPECT_AS_ON_HOST(thrust::copy_if(on, values, values + length, out, is_odd{}) - out);
  EXPECT_AS_ON_HOST(thrust::unique_by_key_copy(on, keys, keys + length, values, out, out + length).first -
                    out);
  EXPECT_AS_ON_HOST(thrust::stable_partition(on, values, values + length, is_odd{}) - values);
}

TEST(ThrustAlgorithms, Order) {
  EXPECT_AS_ON_HOST(thrust::stable_sort_by_key(on, values, values + length, keys), 0);
  EXPECT_AS_ON_HOST(thrust::merge(on, keys, keys + 100, keys + 50, keys + length, out) - out);
  EXPECT_AS_ON_HOST(thrust::set_difference(on, keys, keys + 100, keys + 50, keys + length, out) - out);
}

}  // namespace

// Thrust as unported programs use it. tests/interop has more of its algorithms.
#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support.cuh"

namespace {

using conformance::device_array;
using ints = std::vector<int>;

ints contents(const thrust::device_vector<int>& vector) {
  const thrust::host_vector<int> copy = vector;
  return {copy.begin(), copy.end()};
}

__global__ void number(int* values) { values[threadIdx.x] = static_cast<int>(threadIdx.x); }

TEST(Thrust, KeepsAVectorInDeviceMemory) {
  thrust::device_vector<int> vector(4, 7);
  cudaPointerAttributes attributes{};
  EXPECT_SUCCESS(cudaPointerGetAttributes(&attributes, thrust::raw_pointer_cast(vector.data())));
  EXPECT_EQ(attributes.type, cudaMemoryTypeDevice);
  number<<<1, 3>>>(thrust::raw_pointer_cast(vector.data()));
  EXPECT_EQ(contents(vector), (ints{0, 1, 2, 7}));
}

TEST(Thrust, GrowsAVectorAndReachesItsElements) {
  thrust::device_vector<int> vector(2);
  vector[1] = 5;
  vector.push_back(vector[1] + 1);
  vector[0] = vector[2];
  EXPECT_EQ(contents(vector), (ints{6, 5, 6}));
}

TEST(Thrust, TakesRawMemoryThroughAPointerOrAPolicy) {
  const device_array<int> values(ints{3, 1, 2});
  const thrust::device_ptr<int> first(values.data());
  EXPECT_EQ(thrust::reduce(first, first + 3), 6);
  thrust::inclusive_scan(thrust::device, values.data(), values.data() + 3, values.data());
  EXPECT_EQ(values.read(), (ints{3, 4, 6}));
}

void triple_without_waiting(const device_array<int>& values, cudaStream_t stream) {
  const int factor = 3;
  thrust::transform(thrust::cuda::par_nosync.on(stream), values.data(), values.data() + values.size(),
                    values.data(), [=] __device__(int x) { return factor * x; });
}

TEST(Thrust, RunsInStreamOrder) {
  const device_array<int> values(100);
  cudaStream_t stream = nullptr;
  EXPECT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  number<<<1, 100, 0, stream>>>(values.data());
  triple_without_waiting(values, stream);
  EXPECT_EQ(thrust::reduce(thrust::cuda::par.on(stream), values.data(), values.data() + 100), 3 * 4950);
  EXPECT_SUCCESS(cudaStreamDestroy(stream));
}

TEST(Thrust, SortsALongRange) {
  ints values(1000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * 7919 % 1009);
  thrust::device_vector<int> vector = values;
  thrust::sort(vector.begin(), vector.end());
  std::sort(values.begin(), values.end());
  EXPECT_EQ(contents(vector), values);
}

TEST(Thrust, SortsFloatsWithANanLast) {
  const device_array<float> values({2, std::numeric_limits<float>::quiet_NaN(), -1, 0.5F});
  thrust::sort(thrust::device, values.data(), values.data() + 4);
  const std::vector<float> sorted = values.read();
  EXPECT_EQ(std::vector<float>(sorted.begin(), sorted.end() - 1), (std::vector<float>{-1, 0.5F, 2}));
  EXPECT_TRUE(std::isnan(sorted.back()));
}

TEST(Thrust, AddsInParts) {
  std::vector<float> terms(4096, 1);
  terms.front() = 1 << 24;  // One running total would not grow from here.
  const device_array<float> values(terms);
  EXPECT_NEAR(thrust::reduce(thrust::device, values.data(), values.data() + 4096), (1 << 24) + 4095, 64);
}

TEST(Thrust, ThrowsWhenMemoryRunsOut) {
  EXPECT_THROW(thrust::device_vector<int>(std::size_t{1} << 42), std::bad_alloc);
  cudaGetLastError();
}

TEST(Thrust, DescribesAStatusInASystemError) {
  const thrust::system_error error(cudaErrorInvalidValue, thrust::cuda_category());
  EXPECT_EQ(error.code().value(), cudaErrorInvalidValue);
  EXPECT_NE(std::string(error.what()).find("invalid argument"), std::string::npos);
}

}  // namespace

// CUB's device-wide algorithms, on inputs that take several blocks.
#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <numeric>

#include "support.cuh"

namespace {

using conformance::device_array;

constexpr int count = 20'011;

class CubDevice : public testing::Test {
 protected:
  static std::vector<int> scrambled() {
    std::vector<int> values(count);
    for (int i = 0; i < count; ++i) values[static_cast<std::size_t>(i)] = i * 7919 % 1000;
    return values;
  }

  /// Calls an algorithm twice, as CUB asks: for the size of its scratch space, and then to run.
  template <class Algorithm>
  static void run(Algorithm algorithm) {
    std::size_t bytes = 0;
    void* scratch = nullptr;
    EXPECT_SUCCESS(algorithm(scratch, bytes));
    EXPECT_SUCCESS(cudaMalloc(&scratch, bytes));
    EXPECT_SUCCESS(algorithm(scratch, bytes));
    EXPECT_SUCCESS(cudaDeviceSynchronize());
    EXPECT_SUCCESS(cudaFree(scratch));
  }

  std::vector<int> values = scrambled();
  const device_array<int> input{values};
  const device_array<int> output{count};
};

TEST_F(CubDevice, Reduces) {
  run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, input.data(), output.data(), count);
  });
  EXPECT_EQ(output.read()[0], std::accumulate(values.begin(), values.end(), 0));
}

TEST_F(CubDevice, Scans) {
  run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, input.data(), output.data(), count);
  });
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_EQ(output.read(), values);
}

TEST_F(CubDevice, Sorts) {
  run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, input.data(), output.data(), count);
  });
  std::sort(values.begin(), values.end());
  EXPECT_EQ(output.read(), values);
}

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

TEST_F(CubDevice, Selects) {
  const device_array<int> selected(1);
  run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, input.data(), output.data(), selected.data(), count,
                                 is_odd{});
  });
  values.erase(std::remove_if(values.begin(), values.end(), std::not_fn(is_odd{})), values.end());
  ASSERT_EQ(selected.read()[0], static_cast<int>(values.size()));
  EXPECT_TRUE(std::equal(values.begin(), values.end(), output.read().begin()));
}

TEST_F(CubDevice, CountsInBins) {
  const device_array<int> bins(10);
  run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, input.data(), bins.data(), 11, 0, 1000, count);
  });
  std::vector<int> expected(10);
  for (const int value : values) ++expected[static_cast<std::size_t>(value / 100)];
  EXPECT_EQ(bins.read(), expected);
}

TEST_F(CubDevice, Transforms) {
  EXPECT_SUCCESS(cub::DeviceTransform::Transform(input.data(), output.data(), count, is_odd{}));
  std::transform(values.begin(), values.end(), values.begin(), is_odd{});
  EXPECT_EQ(output.read(), values);
}

}  // namespace

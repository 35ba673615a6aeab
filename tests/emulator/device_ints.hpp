#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <vector>

/// Zeroed device memory, in plain CUDA so that these tests do not depend on the library.
class device_ints {
 public:
  explicit device_ints(std::size_t count) : count_(count) {
    EXPECT_EQ(cudaMalloc(&data_, count * sizeof(int)), cudaSuccess);
    EXPECT_EQ(cudaMemset(data_, 0, count * sizeof(int)), cudaSuccess);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }
  device_ints(const device_ints&) = delete;
  device_ints& operator=(const device_ints&) = delete;
  ~device_ints() { cudaFree(data_); }

  operator int*() const { return data_; }

  std::vector<int> read() const {
    std::vector<int> values(count_);
    EXPECT_EQ(cudaMemcpy(values.data(), data_, count_ * sizeof(int), cudaMemcpyDefault), cudaSuccess);
    return values;
  }

 private:
  int* data_ = nullptr;
  std::size_t count_;
};

using ints = std::vector<int>;

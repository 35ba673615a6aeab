#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

/// Expects a runtime call to return `expected`. After a failure it clears the thread's last error.
#define EXPECT_STATUS(call, expected) EXPECT_PRED_FORMAT2(::conformance::has_status, call, expected)
#define EXPECT_SUCCESS(call) EXPECT_STATUS(call, cudaSuccess)

namespace conformance {

inline testing::AssertionResult has_status(const char* call, const char*, cudaError_t status,
                                           cudaError_t expected) {
  if (status != cudaSuccess) cudaGetLastError();
  if (status == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << call << " returned " << cudaGetErrorName(status) << ", not "
                                     << cudaGetErrorName(expected);
}

/// Device memory that is ready for any stream when the constructor returns.
template <class T>
class device_array {
 public:
  explicit device_array(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_SUCCESS(cudaMalloc(&data_, bytes()));
    EXPECT_SUCCESS(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
    EXPECT_SUCCESS(cudaStreamSynchronize(nullptr));
  }
  /// `size` zeros.
  explicit device_array(std::size_t size) : device_array(std::vector<T>(size)) {}
  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  ~device_array() { cudaFree(data_); }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// Expects that no launch has failed, and copies the contents after the default stream's work.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    EXPECT_SUCCESS(cudaGetLastError());
    EXPECT_SUCCESS(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace conformance

#pragma once

#include "../../examples/common/cuda_check.hpp"

#include <vector>

/// Zeroed device memory that cuguard knows nothing of.
template <class T>
class raw_buffer {
 public:
  explicit raw_buffer(std::size_t n) : size_(n) {
    CUDA_CHECK(cudaMalloc(&data_, bytes()));
    CUDA_CHECK(cudaMemset(data_, 0, bytes()));
  }
  explicit raw_buffer(const T* values, std::size_t n) : raw_buffer(n) {
    CUDA_CHECK(cudaMemcpy(data_, values, bytes(), cudaMemcpyHostToDevice));
  }
  raw_buffer(const raw_buffer&) = delete;
  raw_buffer& operator=(const raw_buffer&) = delete;
  ~raw_buffer() { cudaFree(data_); }

  T* data() const { return data_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

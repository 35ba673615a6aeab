// The `Api` of a program that uses only the CUDA runtime.
#pragma once

#include "../../examples/common/cuda_check.hpp"

#include <vector>

namespace programs {

struct raw_cuda {
  template <class T>
  using span = T*;
  template <class T>
  using pointer = T*;

  /// Uninitialised memory from `cudaMalloc`.
  template <class T>
  class buffer {
   public:
    buffer(const char* /*name*/, std::size_t n) : size_(n) { CUDA_CHECK(cudaMalloc(&data_, n * sizeof(T))); }
    buffer(const char* name, const std::vector<T>& host) : buffer(name, host.size()) {
      CUDA_CHECK(cudaMemcpy(data_, host.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    buffer(const buffer&) = delete;
    buffer& operator=(const buffer&) = delete;
    ~buffer() { cudaFree(data_); }

    operator T*() const { return data_; }
    T* begin() const { return data_; }
    T* end() const { return data_ + size_; }
    std::size_t size() const { return size_; }

   private:
    T* data_ = nullptr;
    std::size_t size_;
  };

  template <class T>
  static buffer<T> to_device(const char* name, const std::vector<T>& host) {
    return {name, host};
  }

  template <class T>
  static void download(std::vector<T>& host, const buffer<T>& device) {
    CUDA_CHECK(cudaMemcpy(host.data(), device.begin(), host.size() * sizeof(T), cudaMemcpyDeviceToHost));
  }

  /// The elements from `first` on.
  template <class T>
  static std::vector<T> to_vector(const buffer<T>& device, std::size_t first = 0) {
    std::vector<T> host(device.size() - first);
    CUDA_CHECK(
        cudaMemcpy(host.data(), device.begin() + first, host.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

  template <class... Parameters, class... Arguments>
  static void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, const Arguments&... arguments) {
    kernel<<<grid, block>>>(static_cast<Parameters>(arguments)...);
    CUDA_CHECK(cudaGetLastError());
  }

  static void synchronize() { CUDA_CHECK(cudaDeviceSynchronize()); }

  template <class Array>
  __device__ static Array& checked(Array& shared) {
    return shared;
  }
};

}  // namespace programs

// What the files of this program share.
#pragma once

#include "../1.0/check.hpp"

/// A resource over `cudaMalloc` that remembers its last request.
class recording_resource final : public cuguard::memory_resource {
 public:
  void* allocate(std::size_t bytes, cudaStream_t on) override {
    if (exhausted) return nullptr;
    void* block = nullptr;
    cuguard::throw_on_error(cudaMalloc(&block, bytes + skew));
    ++live;
    allocated = {bytes, on};
    return static_cast<char*>(block) + skew;
  }

  void deallocate(void* pointer, std::size_t bytes, cudaStream_t on) noexcept override {
    CHECK(cudaStreamSynchronize(on) == cudaSuccess);
    CHECK(cudaFree(static_cast<char*>(pointer) - skew) == cudaSuccess);
    --live;
    freed = {bytes, on};
  }

  using request = std::pair<std::size_t, cudaStream_t>;
  request allocated{}, freed{};
  int live = 0;
  bool exhausted = false;
  std::size_t skew = 0;  // Added to each address.
};

/// Launches a kernel that writes one element beyond `a`. Only for a checked build.
void launch_overrun(cuguard::device_span<int> a);

/// Only in the emulated program.
void check_cccl();
void check_gtest();

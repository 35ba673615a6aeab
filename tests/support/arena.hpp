#pragma once

#include <gtest/gtest.h>
#include <cuguard/cuguard.hpp>

#include <map>

namespace support {

/// A resource as a team might write one: it carves up one allocation, and hands a freed block out again at
/// once, on the stream that freed it. It fails the test if it is used wrongly, or if a block is not returned.
class arena final : public cuguard::memory_resource {
 public:
  explicit arena(std::size_t bytes = 1 << 20) : size_(bytes) {
    cuguard::throw_on_error(cudaMalloc(&memory_, bytes));
  }
  arena(const arena&) = delete;
  arena& operator=(const arena&) = delete;
  ~arena() override {
    EXPECT_EQ(live.size(), 0U);
    cudaFree(memory_);
  }

  void* allocate(std::size_t bytes, cudaStream_t on) override {
    EXPECT_NE(bytes, 0U);
    ++allocations;
    void* block = nullptr;
    if (const auto reused = freed_.find({on, rounded(bytes)}); reused != freed_.end()) {
      block = freed_.extract(reused).mapped();
    } else if (rounded(bytes) <= size_ - used_) {
      block = static_cast<char*>(memory_) + std::exchange(used_, used_ + rounded(bytes));
    }
    if (block != nullptr) live[block] = {on, bytes};
    return block;
  }

  void deallocate(void* pointer, std::size_t bytes, cudaStream_t on) noexcept override {
    EXPECT_EQ(live[pointer], request(on, bytes));
    live.erase(pointer);
    freed_.emplace(request(on, rounded(bytes)), pointer);
  }

  using request = std::pair<cudaStream_t, std::size_t>;
  std::map<void*, request> live;
  int allocations = 0;

 private:
  static std::size_t rounded(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

  void* memory_ = nullptr;
  std::size_t size_;
  std::size_t used_ = 0;
  std::multimap<request, void*> freed_;
};

}  // namespace support

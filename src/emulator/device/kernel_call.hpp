#pragma once

#include <atomic>
#include <cuguard/emulator/thread.hpp>
#include <vector>

namespace cuguard::detail::emulator {

struct launch_shape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  bool is_cooperative = false;

  unsigned threads_per_block() const noexcept { return block.x * block.y * block.z; }
  std::uint64_t blocks() const noexcept { return std::uint64_t{grid.x} * grid.y * grid.z; }
};

/// A kernel with its shape and a copy of its arguments. It never changes, so it can run any number of times.
class kernel_call {
 public:
  kernel_call(const void* kernel, const kernel_signature& signature, const launch_shape& shape,
              void* const* arguments)
      : kernel_(kernel), signature_(signature), shape_(shape), grid_id_(++last_grid_id_) {
    for (std::size_t i = 0; i < signature.parameter_count; ++i) {
      const auto* const first = static_cast<const std::byte*>(arguments[i]);
      bytes_.insert(bytes_.end(), first, first + signature.parameters[i].size);
    }
    std::byte* next = bytes_.data();
    for (std::size_t i = 0; i < signature.parameter_count; ++i) {
      arguments_.push_back(next);
      next += signature.parameters[i].size;
    }
  }
  kernel_call(const kernel_call&) = delete;
  kernel_call& operator=(const kernel_call&) = delete;

  const void* kernel() const noexcept { return kernel_; }
  const launch_shape& shape() const noexcept { return shape_; }
  /// The same in every run, as it is for a graph's kernel on a GPU.
  std::uint64_t grid_id() const noexcept { return grid_id_; }
  /// Whether the compiler has put a hook before each of its accesses.
  bool is_watched() const noexcept { return !signature_.run_threads; }

  void run_threads() const { signature_.run_threads(kernel_, arguments_.data()); }
  void run_one_thread() const { signature_.run_one_thread(kernel_, arguments_.data()); }
  void* const* arguments() const noexcept { return arguments_.data(); }
  const std::vector<std::byte>& argument_storage() const noexcept { return bytes_; }

 private:
  static inline std::atomic<std::uint64_t> last_grid_id_{0};

  const void* kernel_;
  kernel_signature signature_;
  launch_shape shape_;
  std::uint64_t grid_id_;
  std::vector<std::byte> bytes_;
  std::vector<void*> arguments_;
};

}  // namespace cuguard::detail::emulator

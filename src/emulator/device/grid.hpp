#pragma once

#include <deque>
#include <memory>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

/// One run of a kernel. Blocks run one after another, and overlap only when they spin.
class grid {
 public:
  explicit grid(const kernel_call& call) noexcept;

  /// Runs until the kernel ends or a block keeps spinning. The result is as for `block::run`.
  cudaError_t run();

 private:
  bool can_start_block() const noexcept;

  const kernel_call& call_;
  std::uint64_t id_;
  std::uint64_t started_ = 0;
  std::deque<std::unique_ptr<block>> suspended_;
};

}  // namespace cuguard::detail::emulator

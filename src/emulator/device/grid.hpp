#pragma once

#include <deque>
#include <memory>

#include "device/block.hpp"
#include "device/spin_watch.hpp"

namespace cuguard::detail::emulator {

/// One run of a kernel. Blocks run one after another, and overlap only when they spin or wait for the grid.
class grid {
 public:
  explicit grid(const kernel_call& call) noexcept;

  /// Runs until the kernel ends or a block keeps spinning. The result is as for `block::run`.
  /// A kernel that is found to spin for good is reported, and ends with `cudaErrorLaunchTimeout`.
  cudaError_t run(const allocation_lister& allocations);

 private:
  bool can_start_block() const noexcept;
  std::vector<const block*> resident_blocks() const;
  void open_barrier() noexcept;
  cudaError_t check_for_progress(const allocation_lister& allocations);

  const kernel_call& call_;
  std::uint64_t started_ = 0;
  std::deque<std::unique_ptr<block>> suspended_;
  std::deque<std::unique_ptr<block>> at_barrier_;
  spin_watch watch_;
};

}  // namespace cuguard::detail::emulator

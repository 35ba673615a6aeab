// What every report about a kernel says.
#pragma once

#include <bitset>

#include "checks/access.hpp"
#include "checks/findings.hpp"
#include "device/kernel_call.hpp"
#include "device/limits.hpp"

namespace cuguard::detail::emulator {

struct launch_facts {
  const kernel_call& call;
  int device;
  host_place launched;
  block_numbers blocks;

  /// A Thrust algorithm has no line of the user's but that of its call.
  user_lines lines_of(const access& made) const;
  /// `saxpy.cu:6, block (3,0,0), thread (232,0,0)`.
  std::string where(const access& made) const;
  /// `saxpy.cu:14, kernel saxpy, 4 blocks of 256 threads, device 0`.
  std::string summary() const;
};

/// Counts the threads that make one mistake at one place, and keeps the first.
class culprits {
 public:
  explicit culprits(const access& made) noexcept : first_(made), block_(made.block) {}

  void add(const access& made) noexcept {
    if (std::exchange(block_, made.block) != made.block) counted_.reset();
    if (!counted_[made.thread]) ++count_;
    counted_[made.thread] = true;
  }

  const access& first() const noexcept { return first_; }
  std::uint64_t count() const noexcept { return count_; }

 private:
  access first_;
  std::uint32_t block_;
  std::bitset<limits::threads_per_block> counted_;
  std::uint64_t count_ = 0;
};

}  // namespace cuguard::detail::emulator

#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

struct memory_range {
  const void* address;
  std::size_t bytes;
};

/// Lists the allocations that a kernel can use.
using allocation_lister = std::function<std::vector<memory_range>()>;

/// Tells a grid that will spin for good from one that is in a long loop.
///
/// A loop that gets anywhere has to keep count somewhere: in a register, on its stack or in memory. So a grid
/// is stuck if for some seconds each thread only returns to states it has been in, and memory stays the same.
/// Time alone is never the evidence.
class spin_watch {
 public:
  using clock = std::chrono::steady_clock;

  /// Forgets all evidence, because a block has started or ended.
  void note_progress() noexcept { evidence_.reset(); }

  /// Counts a turn that began at `start` and has just ended in a spin.
  void note_turn(clock::time_point start);

  /// Whether `is_stuck` wants to look again. It is always after the same one of the blocks that take turns.
  bool is_due(std::size_t resident_blocks) const noexcept;

  bool is_stuck(const std::vector<const block*>& resident, const allocation_lister& allocations);

 private:
  struct evidence {
    clock::time_point last_turn;
    clock::duration look_interval;
    std::uint64_t turns = 0;
    clock::duration since_look{};
    clock::duration without_news{};
    std::unordered_set<std::uint64_t> states{};
    std::optional<std::uint64_t> memory{};
  };

  std::optional<evidence> evidence_;
};

}  // namespace cuguard::detail::emulator

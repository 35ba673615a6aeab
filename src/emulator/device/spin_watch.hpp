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

enum class spin_verdict {
  none,
  /// For a long time no block has ended and memory has stayed the same, but the threads may be getting
  /// somewhere. It comes at most once.
  suspect,
  stuck
};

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

  /// Whether it is time to `look` again. It is always after the same one of the blocks that take turns.
  bool is_due(std::size_t resident_blocks) const noexcept;

  spin_verdict look(const std::vector<const block*>& resident, const allocation_lister& allocations);

 private:
  struct evidence {
    clock::time_point last_turn;
    clock::duration look_interval;
    std::uint64_t turns = 0;
    clock::duration since_look{};
    clock::duration without_news{};
    std::unordered_set<std::uint64_t> states{};
    std::optional<std::uint64_t> memory{};
    /// The time since `quiet_memory` was read, or since the evidence began.
    clock::duration quiet{};
    std::optional<std::uint64_t> quiet_memory{};
  };

  bool is_stuck(const std::vector<const block*>& resident, const allocation_lister& allocations);
  bool is_suspect(const std::vector<const block*>& resident, const allocation_lister& allocations);

  std::optional<evidence> evidence_;
  bool was_suspect_ = false;
};

}  // namespace cuguard::detail::emulator

// What orders the accesses of one launch's threads: barriers, warp and tile functions, and fences with flags.
#pragma once

#include <array>
#include <cuguard/emulator/lanes.hpp>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/access.hpp"
#include "device/limits.hpp"

namespace cuguard::detail::emulator {

/// When the tiles of 2, 4, 8, 16 and 32 warps that hold some warp last met, by themselves or in a larger one.
using tile_times = std::array<std::uint32_t, 5>;

/// A thread's view of its own block: it comes after the accesses that are earlier than these times.
struct block_view {
  std::uint32_t barrier = 0;
  std::uint32_t warp = 0;
  std::array<std::uint32_t, lanes_per_warp> lanes{};
  tile_times tiles{};
};

/// A word that was stored to, as an atomic or a volatile, after a fence. Whoever then loads it in the same
/// way comes after what came before the fence.
struct flag_word;
/// How many of the stores to each flag a thread comes after.
using flags_seen = std::map<const flag_word*, std::uint32_t>;

struct fenced_view {
  block_view view;
  unsigned thread;
  fence_scope scope;
};

struct flag_word {
  struct store {
    std::uint32_t number;
    std::uint32_t time;
    unsigned thread;
    std::shared_ptr<const fenced_view> fence;
  };

  std::uintptr_t address = 0;
  std::size_t bytes = 0;
  std::uint32_t stores = 0;
  std::unordered_map<std::uint32_t, std::vector<store>> by_block;
  /// For each other flag: from which store on this one passes on how many of that one's.
  std::map<const flag_word*, std::map<std::uint32_t, std::uint32_t>> passes_on;
};

/// The order among the threads of one block, and what they have seen of other blocks.
class block_order {
 public:
  void start(std::uint32_t number, unsigned threads) noexcept;

  std::uint32_t number() const noexcept { return number_; }
  std::uint32_t now() const noexcept { return now_; }
  bool is_since_barrier(const access& made) const noexcept { return made.time >= barrier_; }
  bool has_fenced(unsigned thread) const noexcept {
    return carried_fence_ || (!threads_.empty() && threads_[thread].fence);
  }

  /// Whether only barriers and whole warps have ordered anything, so that `plainly_precedes` says it all.
  bool is_plain() const noexcept { return threads_.empty(); }

  [[gnu::always_inline]] bool plainly_precedes(const access& earlier, unsigned thread) const noexcept {
    if (earlier.block != number_) return earlier.time < grid_barrier_;
    if (earlier.thread == thread || earlier.time < barrier_) return true;
    return earlier.thread / lanes_per_warp == thread / lanes_per_warp &&
           earlier.time < warps_[thread / lanes_per_warp];
  }

  /// Whether `earlier` certainly comes before what `thread` does now. `word` is the address that it used, if
  /// that may be a flag.
  bool precedes(const access& earlier, unsigned thread, std::uintptr_t word = 0) const {
    return plainly_precedes(earlier, thread) || (!is_plain() && precedes_otherwise(earlier, thread, word));
  }

  void open_barrier();
  void meet(unsigned warp, unsigned mask);
  void meet_in_tile(unsigned first_warp, unsigned warps);
  /// `time` is later than the clock of any block of the grid.
  void pass_grid_barrier(std::uint32_t time) noexcept { now_ = grid_barrier_ = time; }
  void fence(unsigned thread, fence_scope scope);
  /// Only for a thread that `has_fenced`.
  void release(unsigned thread, flag_word& flag);
  void acquire(unsigned thread, const flag_word& flag);

 private:
  struct thread_order {
    std::array<std::uint32_t, lanes_per_warp> lanes{};
    tile_times tiles{};
    std::shared_ptr<const fenced_view> fence;
    flags_seen seen;
  };

  thread_order& of(unsigned thread);
  std::shared_ptr<const fenced_view> fence_after(const thread_order& own, unsigned thread,
                                                 fence_scope scope) const;
  bool precedes_otherwise(const access& earlier, unsigned thread, std::uintptr_t word) const;

  std::uint32_t number_ = 0;
  unsigned thread_count_ = 0;
  std::uint32_t now_ = 0;
  std::uint32_t barrier_ = 0;
  /// The clocks of all blocks were set to this at the last grid barrier.
  std::uint32_t grid_barrier_ = 0;
  /// When all lanes of each warp last met.
  std::array<std::uint32_t, limits::threads_per_block / lanes_per_warp> warps_{};
  /// Empty until the block does more than that.
  std::vector<thread_order> threads_;
  /// What a barrier has passed to all threads.
  std::shared_ptr<const fenced_view> carried_fence_;
  flags_seen seen_;
};

}  // namespace cuguard::detail::emulator

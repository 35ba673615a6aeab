#pragma once

#include <array>

#include "device/worker.hpp"

namespace cuguard::detail::emulator {

struct tile_request {
  unsigned size;
  std::uint64_t value;
  /// The rank in the tile of the thread whose value is wanted.
  unsigned source;
};

/// Holds the threads of one block that wait in tiles of several warps, and exchanges their values.
class wide_tiles {
 public:
  explicit wide_tiles(unsigned block_threads) noexcept : block_threads_(block_threads) {}

  /// Holds `arrival`. If it is the last of its tile, all of them move to `ready`.
  void arrive(const tile_request& request, worker& arrival, worker_queue& ready) noexcept;

  bool has_waiters() const noexcept { return waiters_ != 0; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const tile& each : tiles_) each.waiters.for_each(visit);
  }

 private:
  struct tile {
    worker_queue waiters;
    unsigned count = 0;
  };

  unsigned block_threads_;
  unsigned waiters_ = 0;
  /// A binary tree, with the largest tile at 1 and the halves of tile `i` at `2 * i` and `2 * i + 1`.
  std::array<tile, limits::threads_per_block / lanes_per_warp> tiles_{};
  /// By rank in the block.
  std::array<tile_request, limits::threads_per_block> requests_{};
};

}  // namespace cuguard::detail::emulator

#pragma once

#include <array>

#include "device/worker.hpp"

namespace cuguard::detail::emulator {

/// The lanes of a warp that it does not hold.
struct other_lanes {
  unsigned live;
  /// Those of them that may yet come to an `__activemask` without anybody's help.
  unsigned running;
  /// Those that have yielded in a loop, which may be a spin or merely long.
  unsigned looping;
};

/// Holds the lanes of one warp that wait in warp functions, and gives them their results.
class warp {
 public:
  /// `lanes` has fewer than 32 bits set in the last warp of a block that is not a multiple of 32.
  explicit warp(unsigned lanes) noexcept : lanes_(lanes) {}

  /// Holds `arrival`, and returns whether all the lanes of its mask are now held.
  bool hold(unsigned lane, worker& arrival) noexcept {
    waiters_[lane] = &arrival;
    waiting_ |= 1U << lane;
    return (arrival.request.mask & lanes_ & ~waiting_) == 0;
  }

  /// Moves the lanes of the mask, which are all held, to `ready` if they ask for the same.
  void meet(const warp_request& request, worker_queue& ready) noexcept;

  /// Releases those that wait only for lanes that have ended, or that will not come.
  void settle(const other_lanes& others, worker_queue& ready) noexcept;

  void note_yield() noexcept { ++yields_; }
  void forget_spins() noexcept { spinning_ = 0; }
  bool has_waiters() const noexcept { return waiting_ != 0; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (unsigned rest = waiting_; rest != 0; rest &= rest - 1) visit(first_of(rest));
  }

 private:
  worker& first_of(unsigned lanes) const noexcept { return *waiters_[lowest_lane(lanes)]; }
  template <class Predicate>
  unsigned select(unsigned lanes, Predicate predicate) const noexcept;
  template <class Predicate>
  bool holds_for_all(unsigned lanes, Predicate predicate) const noexcept;
  std::uint64_t combine(warp_operation operation, unsigned lanes) const noexcept;

  bool shuffle_among_all(worker_queue& ready) noexcept;
  bool try_meeting(const warp_request& request, unsigned live, worker_queue& ready) noexcept;
  void converge(worker_queue& ready) noexcept;
  void release(unsigned lanes, worker_queue& ready) noexcept;

  unsigned lanes_;
  unsigned waiting_ = 0;
  unsigned convergences_ = 0;  // Since the last one that left nobody behind.
  unsigned spinning_ = 0;      // Lanes that have looped for so long that the others no longer wait for them.
  unsigned settled_ = 0;       // The lanes that were held at the last `settle`, if no lane has gone on since.
  unsigned yields_ = 0;        // Since that last changed.
  std::array<worker*, lanes_per_warp> waiters_{};
};

}  // namespace cuguard::detail::emulator

#pragma once

#include <array>

#include "device/worker.hpp"

namespace cuguard::detail::emulator {

/// Holds the lanes of one warp that wait in warp functions, and gives them their results.
class warp {
 public:
  /// `lanes` has fewer than 32 bits set in the last warp of a block that is not a multiple of 32.
  explicit warp(unsigned lanes) noexcept : lanes_(lanes) {}

  /// Holds `arrival`. If it is the last that its request waits for, all of them move to `ready`.
  void arrive(unsigned lane, worker& arrival, worker_queue& ready) noexcept;

  /// Releases those that wait only for lanes that have ended. `elsewhere` is the live lanes not held here,
  /// and `running` those of them that may yet come to an `__activemask` without anybody's help.
  void settle(unsigned elsewhere, unsigned running, worker_queue& ready) noexcept;

  template <class Visit>
  void for_each(Visit visit) const {
    for (unsigned rest = waiting_; rest != 0; rest &= rest - 1) visit(first_of(rest));
  }

 private:
  worker& first_of(unsigned lanes) const noexcept { return *waiters_[lowest_lane(lanes)]; }
  template <class Predicate>
  unsigned select(unsigned lanes, Predicate predicate) const noexcept;
  std::uint64_t combine(warp_operation operation, unsigned lanes) const noexcept;

  bool try_meeting(const warp_request& request, unsigned live, worker_queue& ready) noexcept;
  void converge(worker_queue& ready) noexcept;
  void release(unsigned lanes, worker_queue& ready) noexcept;

  unsigned lanes_;
  unsigned waiting_ = 0;
  unsigned convergences_ = 0;  // Since the last one that left nobody behind.
  std::array<worker*, lanes_per_warp> waiters_{};
};

}  // namespace cuguard::detail::emulator

// The warp functions of the kernel language: shuffles, votes, matches and reductions.
#pragma once

#include <cuguard/emulator/lanes.hpp>

namespace cuguard::detail::emulator {

/// The caller's place in the part of its warp that a shuffle of some width is confined to.
class warp_segment {
 public:
  warp_segment(int width, call_site site) noexcept : last_offset_(static_cast<unsigned>(width) - 1) {
    if (last_offset_ >= lanes_per_warp || (last_offset_ & (last_offset_ + 1)) != 0) {
      reject_call("the width of a shuffle is not 1, 2, 4, 8, 16 or 32", site);
    }
  }

  // The instruction looks at the low five bits of its lane operand only.
  unsigned at(int index) const noexcept { return first() | (static_cast<unsigned>(index) & last_offset_); }
  unsigned up(unsigned delta) const noexcept {
    return delta % lanes_per_warp <= lane_ - first() ? lane_ - delta % lanes_per_warp : lane_;
  }
  unsigned down(unsigned delta) const noexcept { return unless_beyond(lane_ + delta % lanes_per_warp); }
  /// A butterfly may reach into earlier segments, though not into later ones.
  unsigned across(int bits) const noexcept {
    return unless_beyond(lane_ ^ (static_cast<unsigned>(bits) % lanes_per_warp));
  }

 private:
  unsigned first() const noexcept { return lane_ & ~last_offset_; }
  unsigned unless_beyond(unsigned source) const noexcept {
    return source <= (lane_ | last_offset_) ? source : lane_;
  }

  unsigned lane_ = this_lane();
  unsigned last_offset_;
};

template <class T>
T reduce_lanes(warp_operation operation, unsigned mask, T value, call_site site) noexcept {
  const auto widened = static_cast<std::uint64_t>(std::int64_t{value});
  return static_cast<T>(meet_in_warp(operation, mask, site, widened).value);
}

}  // namespace cuguard::detail::emulator

inline void __syncwarp(unsigned mask = ~0U, CUGUARD_CALL_SITE) noexcept {
  namespace emulator = cuguard::detail::emulator;
  emulator::meet_in_warp(emulator::warp_operation::sync, mask, site);
}

inline unsigned __activemask(CUGUARD_CALL_SITE) noexcept {
  return cuguard::detail::emulator::converged_lanes(site);
}

inline unsigned __ballot_sync(unsigned mask, int predicate, CUGUARD_CALL_SITE) noexcept {
  namespace emulator = cuguard::detail::emulator;
  return static_cast<unsigned>(
      emulator::meet_in_warp(emulator::warp_operation::ballot, mask, site, predicate != 0).value);
}

inline int __any_sync(unsigned mask, int predicate, CUGUARD_CALL_SITE) noexcept {
  return __ballot_sync(mask, predicate, site) != 0;
}

inline int __all_sync(unsigned mask, int predicate, CUGUARD_CALL_SITE) noexcept {
  return __ballot_sync(mask, predicate == 0, site) == 0;
}

inline int __uni_sync(unsigned mask, int predicate, CUGUARD_CALL_SITE) noexcept {
  const auto [same, lanes] = cuguard::detail::emulator::match_lanes(mask, predicate != 0, site);
  return same == lanes;
}

// Overloads and not templates, so that narrow types are promoted and proxies converted as under nvcc.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUGUARD_SHUFFLE(name, T, Lane, source)                                                       \
  inline T name(unsigned mask, T value, Lane lane, int width = 32, CUGUARD_CALL_SITE) noexcept {     \
    namespace emulator = cuguard::detail::emulator;                                                  \
    return emulator::read_lane(mask, value, emulator::warp_segment(width, site).source(lane), site); \
  }
#define CUGUARD_WARP_EXCHANGES(T)                                                                        \
  CUGUARD_SHUFFLE(__shfl_sync, T, int, at)                                                               \
  CUGUARD_SHUFFLE(__shfl_up_sync, T, unsigned, up)                                                       \
  CUGUARD_SHUFFLE(__shfl_down_sync, T, unsigned, down)                                                   \
  CUGUARD_SHUFFLE(__shfl_xor_sync, T, int, across)                                                       \
  inline unsigned __match_any_sync(unsigned mask, T value, CUGUARD_CALL_SITE) noexcept {                 \
    return static_cast<unsigned>(cuguard::detail::emulator::match_lanes(mask, value, site).value);       \
  }                                                                                                      \
  inline unsigned __match_all_sync(unsigned mask, T value, int* all_match, CUGUARD_CALL_SITE) noexcept { \
    const auto [same, lanes] = cuguard::detail::emulator::match_lanes(mask, value, site);                \
    *all_match = same == lanes;                                                                          \
    return same == lanes ? lanes : 0;                                                                    \
  }
#define CUGUARD_WARP_REDUCTION(name, T, operation)                                         \
  inline T name(unsigned mask, T value, CUGUARD_CALL_SITE) noexcept {                      \
    namespace emulator = cuguard::detail::emulator;                                        \
    return emulator::reduce_lanes(emulator::warp_operation::operation, mask, value, site); \
  }
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_WARP_EXCHANGES(int)
CUGUARD_WARP_EXCHANGES(unsigned)
CUGUARD_WARP_EXCHANGES(long)
CUGUARD_WARP_EXCHANGES(unsigned long)
CUGUARD_WARP_EXCHANGES(long long)
CUGUARD_WARP_EXCHANGES(unsigned long long)
CUGUARD_WARP_EXCHANGES(float)
CUGUARD_WARP_EXCHANGES(double)

CUGUARD_WARP_REDUCTION(__reduce_add_sync, int, add)
CUGUARD_WARP_REDUCTION(__reduce_add_sync, unsigned, add)
CUGUARD_WARP_REDUCTION(__reduce_min_sync, int, min)
CUGUARD_WARP_REDUCTION(__reduce_min_sync, unsigned, min)
CUGUARD_WARP_REDUCTION(__reduce_max_sync, int, max)
CUGUARD_WARP_REDUCTION(__reduce_max_sync, unsigned, max)
CUGUARD_WARP_REDUCTION(__reduce_and_sync, unsigned, bit_and)
CUGUARD_WARP_REDUCTION(__reduce_or_sync, unsigned, bit_or)
CUGUARD_WARP_REDUCTION(__reduce_xor_sync, unsigned, bit_xor)

#undef CUGUARD_WARP_REDUCTION
#undef CUGUARD_WARP_EXCHANGES
#undef CUGUARD_SHUFFLE

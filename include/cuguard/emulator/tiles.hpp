// Cooperative groups whose size is a template argument. Programs reach this through <cooperative_groups.h>.
#pragma once

#include <cuguard/emulator/groups.hpp>

namespace cuguard::detail::emulator {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): CUDA's groups do so.

/// A tile of up to 32 threads. Its lanes are neighbours, so ranks need no search of the mask.
template <unsigned Size>
class tile_in_warp : public cooperative_groups::coalesced_group {
 public:
  tile_in_warp(unsigned index, unsigned count) noexcept
      : coalesced_group({first_lanes(Size) << (this_lane() / Size * Size), index, count}) {}

  static constexpr unsigned num_threads() noexcept { return Size; }
  static constexpr unsigned size() noexcept { return Size; }
  static unsigned thread_rank() noexcept { return rank_in_block() % Size; }

  template <class T, class Rank>
  T shfl(T value, Rank source, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, static_cast<unsigned>(source) % Size, site);
  }
  template <class T, class Distance>
  T shfl_up(T value, Distance delta, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() - static_cast<unsigned>(delta), site);
  }
  template <class T, class Distance>
  T shfl_down(T value, Distance delta, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() + static_cast<unsigned>(delta), site);
  }
  template <class T, class Bits>
  T shfl_xor(T value, Bits bits, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() ^ static_cast<unsigned>(bits), site);
  }

 private:
  /// A thread that asks for a rank outside the tile keeps its own value.
  template <class T>
  T read_rank(T value, unsigned rank, call_site site) const noexcept {
    return read_lane(lanes_.mask, value, rank < Size ? lowest_lane(lanes_.mask) + rank : this_lane(), site);
  }
};

/// A tile of 64 threads or more.
template <unsigned Size>
class tile_of_warps : public cooperative_groups::thread_group {
 public:
  tile_of_warps(unsigned index, unsigned count) noexcept : thread_group(group_kind::warps, Size) {
    lanes_ = {0, index, count};
  }

  static constexpr unsigned num_threads() noexcept { return Size; }
  static constexpr unsigned size() noexcept { return Size; }
  static unsigned thread_rank() noexcept { return rank_in_block() % Size; }
  unsigned meta_group_rank() const noexcept { return lanes_.index; }
  unsigned meta_group_size() const noexcept { return lanes_.count; }

  template <class T, class Rank>
  T shfl(T value, Rank source, CUGUARD_CALL_SITE) const noexcept {
    const unsigned rank = static_cast<unsigned>(source) % Size;
    return exchange_words(value, [=](std::uint64_t word) { return meet_in_tile(Size, word, rank, site); });
  }

  int any(int predicate, CUGUARD_CALL_SITE) const noexcept {
    int found = __any_sync(~0U, predicate, site);
    for (unsigned bit = Size / 2; bit >= lanes_per_warp; bit /= 2)
      found |= shfl(found, thread_rank() ^ bit, site);
    return found;
  }
  int all(int predicate, CUGUARD_CALL_SITE) const noexcept { return any(predicate == 0, site) == 0; }
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

template <unsigned Size>
using tile_base = std::conditional_t<(Size <= lanes_per_warp), tile_in_warp<Size>, tile_of_warps<Size>>;

}  // namespace cuguard::detail::emulator

namespace cooperative_groups {

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::tile_base<Size> {
  static_assert(details::count_lanes(Size) == 1 && Size <= 1024,
                "the size of a tile must be a power of two, up to 1024");

 public:
  thread_block_tile(unsigned index, unsigned count) noexcept : details::tile_base<Size>(index, count) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

}  // namespace cooperative_groups

// The kinds of cooperative group. Programs reach this through <cooperative_groups.h>.
#pragma once

#include <cuguard/emulator/warp.hpp>

namespace cuguard::detail::emulator {

/// Some lanes of the caller's warp, and which of their parent's partitions they are.
struct lane_partition {
  unsigned mask;
  unsigned index = 0;
  unsigned count = 1;
};

/// The lane with `rank` others of `mask` below it.
constexpr unsigned lane_of_rank(unsigned mask, unsigned rank) noexcept {
  for (; rank != 0; --rank) mask &= mask - 1;
  return lowest_lane(mask);
}

/// Turns a mask of lanes into a mask of their ranks among `members`.
constexpr unsigned ranks_of_lanes(unsigned members, unsigned lanes) noexcept {
  unsigned ranks = 0;
  for (lanes &= members; lanes != 0; lanes &= lanes - 1)
    ranks |= 1U << count_lanes(members & first_lanes(lowest_lane(lanes)));
  return ranks;
}

template <class...>
inline constexpr bool is_emulated = false;

}  // namespace cuguard::detail::emulator

namespace cooperative_groups {
namespace details {
using namespace cuguard::detail::emulator;
}

/// The whole block, or some lanes of one warp.
class thread_group {
 public:
  explicit thread_group(details::lane_partition lanes) noexcept : lanes_(lanes) {}

  unsigned long long num_threads() const noexcept {
    return is_block() ? blockDim.x * blockDim.y * blockDim.z : details::count_lanes(lanes_.mask);
  }
  unsigned long long size() const noexcept { return num_threads(); }
  unsigned long long thread_rank() const noexcept {
    return is_block() ? details::rank_in_block()
                      : details::count_lanes(lanes_.mask & details::first_lanes(details::this_lane()));
  }
  void sync(CUGUARD_CALL_SITE) const noexcept {
    is_block() ? __syncthreads(site) : __syncwarp(lanes_.mask, site);
  }

  /// Not in CUDA. The mask is empty for a block.
  friend details::lane_partition lanes_of(const thread_group& group) noexcept { return group.lanes_; }

 protected:
  details::lane_partition lanes_;

 private:
  bool is_block() const noexcept { return lanes_.mask == 0; }
};

class thread_block : public thread_group {
 public:
  static void sync(CUGUARD_CALL_SITE) noexcept { __syncthreads(site); }
  static unsigned num_threads() noexcept { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() noexcept { return num_threads(); }
  static unsigned thread_rank() noexcept { return details::rank_in_block(); }
  static dim3 group_index() noexcept { return blockIdx; }
  static dim3 thread_index() noexcept { return threadIdx; }
  static dim3 dim_threads() noexcept { return blockDim; }
  static dim3 group_dim() noexcept { return blockDim; }

 private:
  thread_block() noexcept : thread_group({0}) {}
  friend thread_block this_thread_block() noexcept;
};

inline thread_block this_thread_block() noexcept { return {}; }

/// Any lanes of one warp. Its functions take and return ranks in the group, not lanes.
class coalesced_group : public thread_group {
 public:
  using thread_group::thread_group;

  unsigned num_threads() const noexcept { return details::count_lanes(lanes_.mask); }
  unsigned size() const noexcept { return num_threads(); }
  unsigned thread_rank() const noexcept { return static_cast<unsigned>(thread_group::thread_rank()); }
  unsigned meta_group_rank() const noexcept { return lanes_.index; }
  unsigned meta_group_size() const noexcept { return lanes_.count; }

  template <class T, class Rank>
  T shfl(T value, Rank source, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, static_cast<unsigned>(source) % size(), site);
  }
  template <class T, class Distance>
  T shfl_up(T value, Distance delta, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() - static_cast<unsigned>(delta), site);
  }
  template <class T, class Distance>
  T shfl_down(T value, Distance delta, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() + static_cast<unsigned>(delta), site);
  }

  int any(int predicate, CUGUARD_CALL_SITE) const noexcept {
    return __any_sync(lanes_.mask, predicate, site);
  }
  int all(int predicate, CUGUARD_CALL_SITE) const noexcept {
    return __all_sync(lanes_.mask, predicate, site);
  }
  unsigned ballot(int predicate, CUGUARD_CALL_SITE) const noexcept {
    return details::ranks_of_lanes(lanes_.mask, __ballot_sync(lanes_.mask, predicate, site));
  }
  template <class T>
  unsigned match_any(T value, CUGUARD_CALL_SITE) const noexcept {
    return details::ranks_of_lanes(lanes_.mask, __match_any_sync(lanes_.mask, value, site));
  }
  template <class T>
  unsigned match_all(T value, int& all_match, CUGUARD_CALL_SITE) const noexcept {
    return details::ranks_of_lanes(lanes_.mask, __match_all_sync(lanes_.mask, value, &all_match, site));
  }

 protected:
  /// A thread that asks for a rank outside the group keeps its own value.
  template <class T>
  T read_rank(T value, unsigned rank, details::call_site site) const noexcept {
    const unsigned lane = rank < size() ? details::lane_of_rank(lanes_.mask, rank) : details::this_lane();
    return details::read_lane(lanes_.mask, value, lane, site);
  }
};

inline coalesced_group coalesced_threads(CUGUARD_CALL_SITE) noexcept {
  return coalesced_group({__activemask(site)});
}

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public coalesced_group {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0, "the size of a tile must be a power of two");
  static_assert(Size <= details::lanes_per_warp,
                "the cuguard emulator does not support tiles of more than 32 threads");

 public:
  thread_block_tile(unsigned index, unsigned count) noexcept
      : coalesced_group({details::first_lanes(Size) << (details::this_lane() / Size * Size), index, count}) {}

  static constexpr unsigned num_threads() noexcept { return Size; }
  static constexpr unsigned size() noexcept { return Size; }
  static unsigned thread_rank() noexcept { return details::rank_in_block() % Size; }

  template <class T, class Bits>
  T shfl_xor(T value, Bits bits, CUGUARD_CALL_SITE) const noexcept {
    return read_rank(value, thread_rank() ^ static_cast<unsigned>(bits), site);
  }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

/// Knows ranks and sizes only: the blocks of an emulated grid do not all run at once.
class grid_group {
 public:
  static dim3 dim_blocks() noexcept { return gridDim; }
  static dim3 group_dim() noexcept { return gridDim; }
  static dim3 block_index() noexcept { return blockIdx; }
  static dim3 dim_threads() noexcept {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static dim3 thread_index() noexcept {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static unsigned long long num_blocks() noexcept { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() noexcept {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long num_threads() noexcept { return num_blocks() * thread_block::size(); }
  static unsigned long long size() noexcept { return num_threads(); }
  static unsigned long long thread_rank() noexcept {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }

  /// Whether the launch was cooperative, which an emulated one never is.
  static bool is_valid() noexcept { return false; }

  template <class... Site>
  static void sync(Site...) noexcept {
    static_assert(details::is_emulated<Site...>,
                  "the cuguard emulator does not support grid-wide sync: split the kernel in two");
  }
};

inline grid_group this_grid() noexcept { return {}; }

}  // namespace cooperative_groups

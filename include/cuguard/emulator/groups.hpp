// The kinds of cooperative group, other than tiles. Programs reach this through <cooperative_groups.h>.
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

/// What a group's threads are.
enum class group_kind { lanes, warps, block, grid };

inline unsigned threads_in_block() noexcept { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned long long blocks_in_grid() noexcept { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
inline unsigned long long rank_of_block() noexcept {
  return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

}  // namespace cuguard::detail::emulator

namespace cooperative_groups {
namespace details {
using namespace cuguard::detail::emulator;
}

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): CUDA's groups do so.

/// Any group, whose kind is known only as the kernel runs.
class thread_group {
 public:
  explicit thread_group(details::lane_partition lanes) noexcept : lanes_(lanes) {}

  unsigned long long num_threads() const noexcept {
    switch (kind_) {
      case details::group_kind::lanes: return details::count_lanes(lanes_.mask);
      case details::group_kind::warps: return tile_size_;
      case details::group_kind::block: return details::threads_in_block();
      default: return details::blocks_in_grid() * details::threads_in_block();
    }
  }
  unsigned long long size() const noexcept { return num_threads(); }

  unsigned long long thread_rank() const noexcept {
    switch (kind_) {
      case details::group_kind::lanes: return rank_among_lanes();
      case details::group_kind::warps: return details::rank_in_block() % tile_size_;
      case details::group_kind::block: return details::rank_in_block();
      default: return details::rank_of_block() * details::threads_in_block() + details::rank_in_block();
    }
  }

  void sync(CUGUARD_CALL_SITE) const noexcept {
    switch (kind_) {
      case details::group_kind::lanes: __syncwarp(lanes_.mask, site); break;
      case details::group_kind::warps: details::meet_in_tile(tile_size_, 0, 0, site); break;
      case details::group_kind::block: __syncthreads(site); break;
      default: details::wait_at_grid_barrier(site);
    }
  }

  /// Not in CUDA. The mask is empty for a group that is wider than a warp.
  friend details::lane_partition lanes_of(const thread_group& group) noexcept { return group.lanes_; }

 protected:
  explicit thread_group(details::group_kind kind, unsigned tile_size = 0) noexcept
      : kind_(kind), tile_size_(tile_size) {}

  unsigned rank_among_lanes() const noexcept {
    return details::count_lanes(lanes_.mask & details::first_lanes(details::this_lane()));
  }

  details::lane_partition lanes_{0};

 private:
  details::group_kind kind_ = details::group_kind::lanes;
  unsigned tile_size_ = 0;
};

class thread_block : public thread_group {
 public:
  static void sync(CUGUARD_CALL_SITE) noexcept { __syncthreads(site); }
  static unsigned num_threads() noexcept { return details::threads_in_block(); }
  static unsigned size() noexcept { return num_threads(); }
  static unsigned thread_rank() noexcept { return details::rank_in_block(); }
  static dim3 group_index() noexcept { return blockIdx; }
  static dim3 thread_index() noexcept { return threadIdx; }
  static dim3 dim_threads() noexcept { return blockDim; }
  static dim3 group_dim() noexcept { return blockDim; }

 private:
  thread_block() noexcept : thread_group(details::group_kind::block) {}
  friend thread_block this_thread_block() noexcept;
};

inline thread_block this_thread_block() noexcept { return {}; }

/// Where an older card keeps the state of tiles of several warps. The emulator needs none.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) noexcept {
  return this_thread_block();
}

/// Any lanes of one warp. Its functions take and return ranks in the group, not lanes.
class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(details::lane_partition lanes) noexcept : thread_group(lanes) {}

  unsigned num_threads() const noexcept { return details::count_lanes(lanes_.mask); }
  unsigned size() const noexcept { return num_threads(); }
  unsigned thread_rank() const noexcept { return rank_among_lanes(); }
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

class grid_group : public thread_group {
 public:
  grid_group() noexcept : thread_group(details::group_kind::grid) {}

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
  static unsigned long long num_blocks() noexcept { return details::blocks_in_grid(); }
  static unsigned long long block_rank() noexcept { return details::rank_of_block(); }
  static unsigned long long num_threads() noexcept { return num_blocks() * thread_block::size(); }
  static unsigned long long size() noexcept { return num_threads(); }
  static unsigned long long thread_rank() noexcept {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }

  /// Whether the launch was cooperative, which `sync` requires.
  static bool is_valid() noexcept { return details::this_block.is_cooperative; }
  static void sync(CUGUARD_CALL_SITE) noexcept { details::wait_at_grid_barrier(site); }
};

inline grid_group this_grid() noexcept { return {}; }

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace cooperative_groups

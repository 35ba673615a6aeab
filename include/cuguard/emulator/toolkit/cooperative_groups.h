// Stands in for the toolkit's header, which only nvcc can compile.
#pragma once

#include <cuguard/emulator/tiles.hpp>

namespace cooperative_groups {

template <class Group>
void sync(const Group& group, CUGUARD_CALL_SITE) noexcept {
  group.sync(site);
}

template <class Group>
void synchronize(const Group& group, CUGUARD_CALL_SITE) noexcept {
  group.sync(site);
}

template <class Group>
auto thread_rank(const Group& group) noexcept {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group& group) noexcept {
  return group.num_threads();
}

inline thread_block_tile<1> this_thread() noexcept { return {0, 1}; }

template <unsigned Size>
thread_block_tile<Size, thread_block> tiled_partition(const thread_block&) noexcept {
  return {thread_block::thread_rank() / Size, (thread_block::size() + Size - 1) / Size};
}

template <unsigned Size, unsigned ParentSize, class Grandparent>
thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>> tiled_partition(
    const thread_block_tile<ParentSize, Grandparent>& parent) noexcept {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return {parent.thread_rank() / Size, ParentSize / Size};
}

/// The last tile has fewer threads if `size` does not divide the parent's.
inline coalesced_group tiled_partition(const thread_group& parent, unsigned size,
                                       CUGUARD_CALL_SITE) noexcept {
  if (size > details::lanes_per_warp || details::count_lanes(size) != 1) {
    details::reject_call("the size of a tile is not 1, 2, 4, 8, 16 or 32", site);
  }
  const auto rank = static_cast<unsigned>(parent.thread_rank());
  const auto threads = static_cast<unsigned>(parent.size());
  const unsigned first = rank / size * size;
  const unsigned candidates = lanes_of(parent).mask != 0 ? lanes_of(parent).mask : ~0U;
  unsigned mask = 0;
  for (unsigned member = first; member < first + size && member < threads; ++member) {
    mask |= 1U << details::lane_of_rank(candidates, member % details::lanes_per_warp);
  }
  return coalesced_group({mask, rank / size, (threads + size - 1) / size});
}

/// The partitions are numbered in the order of their first threads.
template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label, CUGUARD_CALL_SITE) noexcept {
  const unsigned members = lanes_of(parent).mask;
  const auto mask = static_cast<unsigned>(details::match_lanes(members, label, site).value);
  const unsigned leader = details::lowest_lane(mask);
  const unsigned leaders = __ballot_sync(members, leader == details::this_lane(), site);
  return coalesced_group(
      {mask, details::count_lanes(leaders & details::first_lanes(leader)), details::count_lanes(leaders)});
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate,
                                        CUGUARD_CALL_SITE) noexcept {
  const unsigned members = lanes_of(parent).mask;
  const unsigned in_favour = __ballot_sync(members, predicate, site);
  if (in_favour == 0 || in_favour == members) return coalesced_group({members});
  return coalesced_group({predicate ? in_favour : members & ~in_favour, predicate ? 1U : 0U, 2});
}

}  // namespace cooperative_groups

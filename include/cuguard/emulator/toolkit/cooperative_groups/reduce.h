// Stands in for the toolkit's header, which only nvcc can compile.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

/// A butterfly, as in the toolkit, so that floating-point sums are rounded as on a GPU.
template <unsigned Size, class Parent, class T, class Operator>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operator combine, CUGUARD_CALL_SITE) {
  if constexpr (Size <= details::lanes_per_warp) {
    for (unsigned bit = Size / 2; bit != 0; bit /= 2) value = combine(value, tile.shfl_xor(value, bit, site));
  } else {
    value = reduce(tiled_partition<details::lanes_per_warp>(tile), value, combine, site);
    for (unsigned bit = Size / 2; bit >= details::lanes_per_warp; bit /= 2)
      value = combine(value, tile.shfl(value, tile.thread_rank() ^ bit, site));
  }
  return value;
}

template <class T, class Operator>
T reduce(const coalesced_group& group, T value, Operator combine, CUGUARD_CALL_SITE) {
  return group.shfl(inclusive_scan(group, value, combine, site), group.size() - 1, site);
}

}  // namespace cooperative_groups

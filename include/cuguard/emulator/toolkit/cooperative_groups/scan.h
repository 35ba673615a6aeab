// Stands in for the toolkit's header, which only nvcc can compile.
#pragma once

#include <cooperative_groups.h>

#include <cuguard/emulator/group_operators.hpp>

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
T inclusive_scan(const Group& group, T value, Operator combine = {}, CUGUARD_CALL_SITE) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl(value, group.thread_rank() - distance, site);
    if (distance <= group.thread_rank()) value = combine(value, earlier);
  }
  return value;
}

/// The first thread gets `T{}`, whatever the operator.
template <class Group, class T, class Operator = plus<T>>
T exclusive_scan(const Group& group, T value, Operator combine = {}, CUGUARD_CALL_SITE) {
  const T earlier = group.shfl(inclusive_scan(group, value, combine, site), group.thread_rank() - 1, site);
  return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace cooperative_groups

// Thrust's reductions, scans and differences on the emulator.
//
// Like a card, they combine partial results. One running total would stop growing at 2^24 floats of 1, and
// would hide an operator that is not associative.
#pragma once

#include <algorithm>
#include <cuguard/emulator/thrust/kernels.hpp>
#include <iterator>

namespace cuguard::detail::emulator {

/// `count` is at least 1.
template <class T, class Input, class Operator>
T reduce_in_parts(Input first, std::ptrdiff_t count, Operator& combine) {
  constexpr std::ptrdiff_t most_parts = 16;
  const std::ptrdiff_t step = (count - 1) / most_parts + 1;
  const auto part_at = [&](std::ptrdiff_t i) -> T {
    const std::ptrdiff_t length = std::min(step, count - i);
    if (length == 1) return static_cast<T>(thrust::raw_reference_cast(*(first + i)));
    return reduce_in_parts<T>(first + i, length, combine);
  };
  T total = part_at(0);
  for (std::ptrdiff_t i = step; i < count; i += step) {
    T part = part_at(i);
    total = combine(total, part);
  }
  return total;
}

enum class scan_kind { inclusive, exclusive };

/// `carry` is what comes before the first element, which an exclusive scan must have.
template <scan_kind Kind, class T, class Policy, class Input, class Output, class Operator>
Output scan_in_tiles(Policy& policy, Input first, Input last, Output result, std::optional<T> carry,
                     Operator combine) {
  constexpr std::ptrdiff_t tile = 1024;
  const std::ptrdiff_t count = last - first;
  run_alone(policy, [=]() mutable {
    std::optional<T> in_tile;
    std::optional<T> total = carry;
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      T value = static_cast<T>(thrust::raw_reference_cast(*(first + i)));
      if constexpr (Kind == scan_kind::exclusive) *(result + i) = *total;
      if (i % tile == 0) carry = total;
      in_tile = i % tile == 0 ? value : static_cast<T>(combine(*in_tile, value));
      total = carry ? static_cast<T>(combine(*carry, *in_tile)) : *in_tile;
      if constexpr (Kind == scan_kind::inclusive) *(result + i) = *total;
    }
  });
  return result + count;
}

}  // namespace cuguard::detail::emulator

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Policy, class Input, class T, class Operator>
T reduce(execution_policy<Policy>& policy, Input first, Input last, T initial, Operator combine) {
  namespace emulator = cuguard::detail::emulator;
  return emulator::run_alone(policy, [=]() mutable -> T {
    if (last - first <= 0) return initial;
    T total = emulator::reduce_in_parts<T>(first, last - first, combine);
    return combine(initial, total);
  });
}

template <class Policy, class Input, class Output, class Operator>
Output inclusive_scan(execution_policy<Policy>& policy, Input first, Input last, Output result,
                      Operator combine) {
  namespace emulator = cuguard::detail::emulator;
  return emulator::scan_in_tiles<emulator::scan_kind::inclusive,
                                 typename std::iterator_traits<Input>::value_type>(
      policy, first, last, result, std::nullopt, combine);
}

template <class Policy, class Input, class Output, class T, class Operator>
Output inclusive_scan(execution_policy<Policy>& policy, Input first, Input last, Output result, T initial,
                      Operator combine) {
  namespace emulator = cuguard::detail::emulator;
  using sum =
      std::decay_t<std::invoke_result_t<Operator, T, typename std::iterator_traits<Input>::value_type>>;
  return emulator::scan_in_tiles<emulator::scan_kind::inclusive, sum>(policy, first, last, result, initial,
                                                                      combine);
}

template <class Policy, class Input, class Output, class T, class Operator>
Output exclusive_scan(execution_policy<Policy>& policy, Input first, Input last, Output result, T initial,
                      Operator combine) {
  namespace emulator = cuguard::detail::emulator;
  return emulator::scan_in_tiles<emulator::scan_kind::exclusive, T>(policy, first, last, result, initial,
                                                                    combine);
}

template <class Policy, class Input, class Output, class Operator>
Output adjacent_difference(execution_policy<Policy>& policy, Input first, Input last, Output result,
                           Operator subtract) {
  namespace emulator = cuguard::detail::emulator;
  return emulator::run_alone(
      policy, [=] { return adjacent_difference(emulator::sequential(), first, last, result, subtract); });
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END

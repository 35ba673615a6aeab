// Thrust's algorithms that compare elements, on the emulator: its sequential ones, in a kernel of one thread.
#pragma once

#include <thrust/functional.h>

#include <cmath>
#include <cuguard/emulator/thrust/kernels.hpp>
#include <iterator>

namespace cuguard::detail::emulator {

template <class Compare, template <class> class Order, class Key>
inline constexpr bool is_order = std::is_same_v<Compare, Order<Key>> || std::is_same_v<Compare, Order<void>>;

/// Hides a comparison from Thrust, whose radix sort for the usual ones needs more stack than a kernel has.
/// That sort puts a NaN beyond the infinity of its sign, and so does this.
template <class Keys, class Compare>
auto order_for(Compare compare) {
  using key = typename std::iterator_traits<Keys>::value_type;
  return [compare](const key& a, const key& b) mutable -> bool {
    if constexpr (std::is_floating_point_v<key> &&
                  (is_order<Compare, thrust::less, key> || is_order<Compare, thrust::greater, key>)) {
      const auto side = [](key x) { return std::isnan(x) ? std::copysign(key{1}, x) : key{0}; };
      if (std::isnan(a) || std::isnan(b)) return compare(side(a), side(b));
    }
    return compare(const_cast<key&>(a), const_cast<key&>(b));
  };
}

}  // namespace cuguard::detail::emulator

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Policy, class Keys, class Compare>
void stable_sort(execution_policy<Policy>& policy, Keys first, Keys last, Compare compare) {
  namespace emulator = cuguard::detail::emulator;
  emulator::run_alone(
      policy, [=] { stable_sort(emulator::sequential(), first, last, emulator::order_for<Keys>(compare)); });
}

template <class Policy, class Keys, class Values, class Compare>
void stable_sort_by_key(execution_policy<Policy>& policy, Keys first, Keys last, Values values,
                        Compare compare) {
  namespace emulator = cuguard::detail::emulator;
  emulator::run_alone(policy, [=] {
    stable_sort_by_key(emulator::sequential(), first, last, values, emulator::order_for<Keys>(compare));
  });
}

#define CUGUARD_OF_TWO_RANGES(name)                                                                 \
  template <class Policy, class A, class B, class Output, class Compare>                            \
  Output name(execution_policy<Policy>& policy, A a, A a_end, B b, B b_end, Output result,          \
              Compare compare) {                                                                    \
    namespace emulator = cuguard::detail::emulator;                                                 \
    return emulator::run_alone(                                                                     \
        policy, [=] { return name(emulator::sequential(), a, a_end, b, b_end, result, compare); }); \
  }

CUGUARD_OF_TWO_RANGES(merge)
CUGUARD_OF_TWO_RANGES(set_difference)
CUGUARD_OF_TWO_RANGES(set_intersection)
CUGUARD_OF_TWO_RANGES(set_symmetric_difference)
CUGUARD_OF_TWO_RANGES(set_union)

#define CUGUARD_EXTREME(name)                                                                               \
  template <class Policy, class Input, class Compare>                                                       \
  auto name(execution_policy<Policy>& policy, Input first, Input last, Compare compare) {                   \
    namespace emulator = cuguard::detail::emulator;                                                         \
    return emulator::run_alone(policy, [=] { return name(emulator::sequential(), first, last, compare); }); \
  }

CUGUARD_EXTREME(max_element)
CUGUARD_EXTREME(min_element)
CUGUARD_EXTREME(minmax_element)

#undef CUGUARD_EXTREME
#undef CUGUARD_OF_TWO_RANGES

}  // namespace cuda_cub
THRUST_NAMESPACE_END

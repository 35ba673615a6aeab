// How Thrust runs on the emulator: each algorithm is its sequential version, in a kernel of one thread. So it
// sees device memory, keeps its place in the stream, and has its accesses checked.
#pragma once

#include <cuguard/launch.hpp>

#include <thrust/execution_policy.h>
#include <thrust/functional.h>

#include <optional>

namespace cuguard::detail {
inline namespace CUGUARD_MODE {
namespace thrust_system {

struct policy : thrust::execution_policy<policy> {
  policy() = default;
  policy(stream_ref queue, site line) : on(queue), at(line) {}
  /// Of two iterators' systems, Thrust picks the one to which the other converts.
  policy(thrust::host_system_tag) {}

  stream_ref on;
  site at;
};

/// A call without a policy gets a default one from its iterators.
using tag = policy;

// The emulator inlines all that a kernel calls, which for a whole algorithm is slow to compile.
template <class Call>
[[gnu::noinline]] void call_out_of_line(Call& call) {
  call();
}

template <class Call>
__global__ void thrust_algorithm(Call call) {
  emulator::allow_host_memory();
  call_out_of_line(call);
}

template <class Call>
auto run(const policy& how, Call call) {
  using result = decltype(call());
  if (emulator::in_kernel()) return call();
  if constexpr (std::is_void_v<result>) {
    launch(thrust_algorithm<Call>, {1, 1, 0, how.on, how.at}, call);
    how.on.synchronize(how.at);
  } else {
    std::optional<result> value;
    run(how, [call, &value]() mutable { value.emplace(call()); });
    return *value;
  }
}

/// As the base that the public functions take, which hides the back end's functions of the same names.
inline const thrust::execution_policy<plain<decltype(thrust::seq)>>& sequential() { return thrust::seq; }

// Thrust finds these by argument-dependent lookup. They find its public functions in the same way, through
// `thrust::seq`, so an algorithm's header is needed only where it is used, and may come before or after.
#define CUGUARD_ALGORITHM(name)                                        \
  template <class... Arguments>                                        \
  auto name(policy& how, Arguments... arguments) {                     \
    return run(how, [=] { return name(sequential(), arguments...); }); \
  }

CUGUARD_ALGORITHM(adjacent_difference)
CUGUARD_ALGORITHM(all_of)
CUGUARD_ALGORITHM(any_of)
CUGUARD_ALGORITHM(binary_search)
CUGUARD_ALGORITHM(copy)
CUGUARD_ALGORITHM(copy_if)
CUGUARD_ALGORITHM(copy_n)
CUGUARD_ALGORITHM(count)
CUGUARD_ALGORITHM(count_if)
CUGUARD_ALGORITHM(equal)
CUGUARD_ALGORITHM(equal_range)
CUGUARD_ALGORITHM(exclusive_scan)
CUGUARD_ALGORITHM(exclusive_scan_by_key)
CUGUARD_ALGORITHM(fill)
CUGUARD_ALGORITHM(fill_n)
CUGUARD_ALGORITHM(find)
CUGUARD_ALGORITHM(find_if)
CUGUARD_ALGORITHM(find_if_not)
CUGUARD_ALGORITHM(for_each)
CUGUARD_ALGORITHM(for_each_n)
CUGUARD_ALGORITHM(gather)
CUGUARD_ALGORITHM(gather_if)
CUGUARD_ALGORITHM(generate)
CUGUARD_ALGORITHM(generate_n)
CUGUARD_ALGORITHM(inclusive_scan)
CUGUARD_ALGORITHM(inclusive_scan_by_key)
CUGUARD_ALGORITHM(inner_product)
CUGUARD_ALGORITHM(is_partitioned)
CUGUARD_ALGORITHM(is_sorted)
CUGUARD_ALGORITHM(is_sorted_until)
CUGUARD_ALGORITHM(lower_bound)
CUGUARD_ALGORITHM(max_element)
CUGUARD_ALGORITHM(merge)
CUGUARD_ALGORITHM(merge_by_key)
CUGUARD_ALGORITHM(min_element)
CUGUARD_ALGORITHM(minmax_element)
CUGUARD_ALGORITHM(mismatch)
CUGUARD_ALGORITHM(none_of)
CUGUARD_ALGORITHM(partition)
CUGUARD_ALGORITHM(partition_copy)
CUGUARD_ALGORITHM(partition_point)
CUGUARD_ALGORITHM(reduce)
CUGUARD_ALGORITHM(reduce_by_key)
CUGUARD_ALGORITHM(remove)
CUGUARD_ALGORITHM(remove_copy)
CUGUARD_ALGORITHM(remove_copy_if)
CUGUARD_ALGORITHM(remove_if)
CUGUARD_ALGORITHM(replace)
CUGUARD_ALGORITHM(replace_copy)
CUGUARD_ALGORITHM(replace_copy_if)
CUGUARD_ALGORITHM(replace_if)
CUGUARD_ALGORITHM(reverse)
CUGUARD_ALGORITHM(reverse_copy)
CUGUARD_ALGORITHM(scatter)
CUGUARD_ALGORITHM(scatter_if)
CUGUARD_ALGORITHM(sequence)
CUGUARD_ALGORITHM(set_difference)
CUGUARD_ALGORITHM(set_difference_by_key)
CUGUARD_ALGORITHM(set_intersection)
CUGUARD_ALGORITHM(set_intersection_by_key)
CUGUARD_ALGORITHM(set_symmetric_difference)
CUGUARD_ALGORITHM(set_symmetric_difference_by_key)
CUGUARD_ALGORITHM(set_union)
CUGUARD_ALGORITHM(set_union_by_key)
CUGUARD_ALGORITHM(stable_partition)
CUGUARD_ALGORITHM(stable_partition_copy)
CUGUARD_ALGORITHM(swap_ranges)
CUGUARD_ALGORITHM(tabulate)
CUGUARD_ALGORITHM(transform)
CUGUARD_ALGORITHM(transform_exclusive_scan)
CUGUARD_ALGORITHM(transform_if)
CUGUARD_ALGORITHM(transform_inclusive_scan)
CUGUARD_ALGORITHM(transform_reduce)
CUGUARD_ALGORITHM(uninitialized_copy)
CUGUARD_ALGORITHM(uninitialized_copy_n)
CUGUARD_ALGORITHM(uninitialized_fill)
CUGUARD_ALGORITHM(uninitialized_fill_n)
CUGUARD_ALGORITHM(unique)
CUGUARD_ALGORITHM(unique_by_key)
CUGUARD_ALGORITHM(unique_by_key_copy)
CUGUARD_ALGORITHM(unique_copy)
CUGUARD_ALGORITHM(unique_count)
CUGUARD_ALGORITHM(upper_bound)

#undef CUGUARD_ALGORITHM

/// Hides a comparison from Thrust, whose radix sort for the usual ones needs more stack than a kernel has.
template <class Compare>
auto opaque(Compare compare) {
  return [compare](const auto& a, const auto& b) mutable { return compare(a, b); };
}

template <class Keys, class Compare = thrust::less<>>
void stable_sort(policy& how, Keys first, Keys last, Compare compare = {}) {
  run(how, [=] { stable_sort(sequential(), first, last, opaque(compare)); });
}

template <class Keys, class Values, class Compare = thrust::less<>>
void stable_sort_by_key(policy& how, Keys first, Keys last, Values values, Compare compare = {}) {
  run(how, [=] { stable_sort_by_key(sequential(), first, last, values, opaque(compare)); });
}

template <class... Arguments>
void sort(policy& how, Arguments... arguments) {
  stable_sort(how, arguments...);
}

template <class... Arguments>
void sort_by_key(policy& how, Arguments... arguments) {
  stable_sort_by_key(how, arguments...);
}

template <class T, class Vector>
device_span<T> borrow_elements(Vector&, site) {
  static_assert(
      advice::never<T>,
      "cuguard: on the emulator a thrust::device_vector is in host memory, so it has no view. Use a "
      "device_buffer, or thrust::copy the vector into one");
  return {};
}

}  // namespace thrust_system
}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

// Compares the elements of two owners, views or containers. It knows nothing of a test framework.
#pragma once

#include <cuguard/print.hpp>

namespace cuguard::detail {

/// Two numbers match if they differ by at most `absolute + relative * |expected|`.
struct tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Throws `std::invalid_argument` for a negative tolerance or a NaN.
tolerance checked_tolerance(double absolute, double relative);

struct element_match {
  bool matches = true;
  long double distance = 0;  // 0 where it has no meaning.
};

/// A NaN matches only a NaN, and an infinity only itself. A `long double` holds any 64-bit integer exactly.
element_match match_numbers(long double actual, long double expected, tolerance allowed);

using element_matcher = element_match (*)(const std::byte* actual, const std::byte* expected, tolerance);

/// All the elements of one side.
struct compared_side {
  snapshot elements;
  element_writer write;
};

/// Says where the two differ, or nothing if they match.
std::optional<std::string> find_differences(const compared_side& actual, const compared_side& expected,
                                            element_matcher match, tolerance allowed);

/// `equal to (3 x int) [1, 2, 3]`, abridged.
std::string describe_expectation(const compared_side& expected, tolerance allowed);

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || is_small_float<T>;

template <class A, class E, class = void>
inline constexpr bool has_equality = false;
template <class A, class E>
inline constexpr bool
    has_equality<A, E, std::void_t<decltype(bool(std::declval<const A&>() == std::declval<const E&>()))>> =
        true;

template <class T>
long double as_number(const T& value) {
  return static_cast<long double>(static_cast<std::conditional_t<is_small_float<T>, float, T>>(value));
}

enum class likeness { equal, near };

template <likeness Wanted, class A, class E>
element_match match_values(const A& actual, const E& expected, [[maybe_unused]] tolerance allowed) {
  if constexpr (is_number<A> && is_number<E>) {
    return match_numbers(as_number(actual), as_number(expected), allowed);
  } else if constexpr (Wanted == likeness::equal && has_equality<A, E>) {
    return {static_cast<bool>(actual == expected)};
  } else if constexpr (is_vector_type<A>() && is_vector_type<E>() && has_z<A> == has_z<E> &&
                       has_w<A> == has_w<E>) {
    element_match all;
    const auto add = [&](const auto& a, const auto& e) {
      const element_match one = match_values<Wanted>(a, e, allowed);
      all = {all.matches && one.matches, one.distance > all.distance ? one.distance : all.distance};
    };
    for_each_component(add, actual, expected);
    return all;
  } else {
    static_assert(advice::never<A>,
                  "cuguard: the elements must be numbers or vectors such as float3. For elements_equal, any "
                  "other type needs an operator==");
    return {};
  }
}

template <likeness Wanted, class A, class E>
element_match match_elements(const std::byte* actual, const std::byte* expected, tolerance allowed) {
  return match_values<Wanted>(element_copy<A>(actual).get(), element_copy<E>(expected).get(), allowed);
}

/// Whether X is a range that has no `data()`, such as a `std::list` or a `std::vector<bool>`.
template <class X, class = void>
inline constexpr bool is_scattered = false;
template <class X>
inline constexpr bool
    is_scattered<X, std::void_t<typename X::value_type, decltype(std::declval<const X&>().begin())>> =
        !is_container<const X&> && traits<X>::shape == form::other;

template <class X>
inline constexpr bool is_comparable_range = is_scattered<X> || is_host_range<const X&> || is_device_range<X>;

template <class X, bool = is_scattered<X>>
struct compared_element {
  using type = scalar_in<const X&>;
};
template <class X>
struct compared_element<X, true> {
  using type = typename X::value_type;
};

inline namespace CUGUARD_MODE {

template <class X>
compared_side side_to_compare(const X& x, site at) {
  static_assert(is_comparable_range<X>,
                "cuguard: a comparison needs to know both sizes. Pass a buffer, a span or a container");
  using T = typename compared_element<X>::type;
  const auto take = [at](const array_description& array) {
    return compared_side{take_snapshot(array, selection::whole, "a comparison", at), write_element<T>};
  };
  if constexpr (is_scattered<X>) {
    std::vector<std::byte> gathered;
    for (auto next = x.begin(); next != x.end(); ++next) {
      const T value = *next;
      const std::byte* const bytes = bytes_of(__builtin_addressof(value));
      gathered.insert(gathered.end(), bytes, bytes + sizeof value);
    }
    return take(
        {element_of<T>(), host_region(gathered.data(), 0), {{gathered.size() / sizeof(T), sizeof(T)}}});
  } else {
    return take(describe_array(x));
  }
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

// What the rewriter turns `name[i][j]` into in a watched file, for a local, constant or `__device__` array.
// No hook sees the first two, and the third lies next to other variables.
#pragma once

#include <cstddef>
#include <type_traits>

namespace cuguard::detail::emulator {

// Both do nothing in host code.
void report_stray_element(const char* name, std::ptrdiff_t element, std::size_t elements) noexcept;
void report_stray_axis(const char* name, std::ptrdiff_t index, std::size_t extent) noexcept;

template <class Array>
inline constexpr std::size_t elements_of = sizeof(Array) / sizeof(std::remove_all_extents_t<Array>);

template <class Whole>
[[gnu::always_inline]] constexpr Whole&& subscript_each(Whole&& whole) noexcept {
  return static_cast<Whole&&>(whole);
}

template <class Whole, class First, class... Rest>
[[gnu::always_inline]] constexpr decltype(auto) subscript_each(Whole&& whole, First first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return whole[first];
  } else {
    return subscript_each(whole[first], rest...);
  }
}

/// The position among all elements of the array.
template <class Array, class... Rest>
[[gnu::always_inline]] constexpr std::size_t flat_index(std::size_t first, Rest... rest) noexcept {
  using row = std::remove_extent_t<Array>;
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return first * elements_of<row> + flat_index<row>(rest...);
  }
}

template <class Array, class... Rest>
[[gnu::always_inline]] constexpr void check_axes(const char* name, std::size_t first, Rest... rest) noexcept {
  if (first >= std::extent_v<Array>) {
    report_stray_axis(name, static_cast<std::ptrdiff_t>(first), std::extent_v<Array>);
  } else if constexpr (sizeof...(Rest) != 0) {
    check_axes<std::remove_extent_t<Array>>(name, rest...);
  }
}

template <class Array>
[[gnu::always_inline]] constexpr auto& flat_element(Array& array, std::size_t position) noexcept {
  using row = std::remove_extent_t<Array>;
  if constexpr (std::is_array_v<row>) {
    return flat_element(array[position / elements_of<row>], position % elements_of<row>);
  } else {
    return array[position];
  }
}

/// After a stray index the thread carries on with the first element. The rewriter knows no types, so the name
/// may also turn out to be something else.
template <class Whole, class... Index>
[[gnu::always_inline]] constexpr decltype(auto) element_of(const char* name, Whole&& whole, Index... index) {
  using array = std::remove_reference_t<Whole>;
  if constexpr (std::rank_v<array> == sizeof...(Index) && std::extent_v<array> != 0) {
    const std::size_t position = flat_index<array>(static_cast<std::size_t>(index)...);
    if (__builtin_expect(position >= elements_of<array>, false)) {
      report_stray_element(name, static_cast<std::ptrdiff_t>(position), elements_of<array>);
      return flat_element(whole, 0);
    }
    check_axes<array>(name, static_cast<std::size_t>(index)...);
    return flat_element(whole, position);
  } else {
    return subscript_each(whole, index...);
  }
}

}  // namespace cuguard::detail::emulator

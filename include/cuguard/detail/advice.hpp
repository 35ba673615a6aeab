// A deleted function cannot carry a message in C++17, but compilers print its signature. These types
// stand in such signatures, so that the error says what to write while type traits still say "no".
//
// A deleted implicit conversion still competes in overload resolution. So the views of 1.0 have none:
// `f(span)` must keep choosing `f(device_ptr<T>)` over `f(T*)`.
#pragma once

namespace cuguard::detail::advice {

struct store_the_buffer_in_a_variable_first {};
struct use_clone_to_copy_or_std_move_to_transfer_a_buffer {};
struct capture_its_span_in_a_lambda_or_use_clone_to_copy_or_std_move {};
struct use_auto_or_raw_for_a_pointer {};
struct use_as_for_another_type_or_raw_for_a_pointer {};
struct use_mapped_for_zero_copy_or_to_device_for_a_copy {};
struct use_fill_for_a_value_or_empty_braces_for_the_default_stream {};
struct write_empty_braces_for_the_default_stream {};

/// For an assignment, which can have no second parameter, and whose return type nvcc does not print.
template <class Buffer>
using use_clone_to_copy_or_std_move_to_transfer = const Buffer&;

/// The advice for a view of T that is converted to a U*. These choose by type alone, because nvcc would give
/// the line of a constraint's expression to a call that has such a view as an argument: see site.hpp.
template <class U, class T>
struct raw_pointer {
  using if_cast = use_as_for_another_type_or_raw_for_a_pointer;
};
template <class T>
struct raw_pointer<T, T> {
  using if_assigned = use_auto_or_raw_for_a_pointer;
};

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

}  // namespace cuguard::detail::advice

/// For the views of 1.0: deletes their casts to raw pointers.
#define CUGUARD_NO_POINTER_CAST                                                                              \
  template <class U, class Advice = ::cuguard::detail::advice::use_as_for_another_type_or_raw_for_a_pointer> \
  explicit operator U*() const = delete

/// For later views: deletes the casts, and the implicit conversion to their own element type. No other is
/// implicit, so that a view of T still picks `f(view<const T>)` over `f(const T*)`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define CUGUARD_NO_RAW_POINTER(T)                                                                      \
  template <class U, class Advice = typename detail::advice::raw_pointer<U, T>::if_assigned>           \
  operator U*() const = delete;                                                                        \
  template <class U, class Advice = typename detail::advice::raw_pointer<U, T>::if_cast, class = void> \
  explicit operator U*() const = delete
// NOLINTEND(bugprone-macro-parentheses)

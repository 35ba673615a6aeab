// How `launch` turns what the user passed into what the kernel declared.
#pragma once

#include <cuguard/casts.hpp>
#include <cuguard/detail/region.hpp>
#include <cuguard/detail/view_members.hpp>
#include <cuguard/restrict_ptr.hpp>

namespace cuguard::detail {

/// One argument, for the untyped half of `launch`.
struct argument {
  enum role_type {
    opaque,       // A number or a struct, which may have views in it.
    view,         // A view, from an owner or another view.
    exposed,      // A raw pointer, from an owner or a view.
    raw_pointer,  // A raw pointer, as the user gave it.
  };

  const void* value = nullptr;
  std::size_t size = 0;
  role_type role = opaque;
  bool writable = false;
  bool may_point_anywhere = false;
  bool restricted = false;  // The parameter is a checked `restrict_ptr`.
  std::size_t element_bytes = 1;
  region source;
  const void* view_pattern = nullptr;  // Of a struct, if its views are known: see view_members.hpp.
};

template <class P>
inline constexpr bool is_data_pointer = std::is_pointer_v<P> && !std::is_function_v<std::remove_pointer_t<P>>;

/// A raw pointer may be to `void` or to an incomplete type.
template <class T, require<!std::is_void_v<T>> = 0>
constexpr decltype(sizeof(T)) size_or_one(int) {
  return sizeof(T);
}
template <class T>
constexpr std::size_t size_or_one(long) {
  return 1;
}

inline namespace CUGUARD_MODE {

/// A parameter that refers to device memory: a view or, in an unported kernel, a raw pointer.
template <class P>
class memory_parameter {
  using T = std::conditional_t<std::is_pointer_v<P>, std::remove_pointer_t<P>, element_t<P>>;

 public:
  memory_parameter(std::nullptr_t = nullptr) {}

  // Integers are left out so that NULL and 0 take the constructor above.
  template <class A,
            require<!std::is_integral_v<plain<A>> && !std::is_same_v<plain<A>, memory_parameter>> = 0>
  memory_parameter(A&& given) {  // NOLINT(bugprone-forwarding-reference-overload): constrained above.
    static_assert(!is_owner<A> || std::is_lvalue_reference_v<A>,
                  "cuguard: a temporary buffer would be freed under the kernel. Store it in a variable");
    if constexpr (traits<plain<A>>::on_device) {
      take_ours(given);
    } else if constexpr (std::is_convertible_v<A, P>) {
      value_ = std::forward<A>(given);
      if constexpr (std::is_pointer_v<P>) {
        described_.role = argument::raw_pointer;
        described_.source.data = bytes_of(value_);
        described_.element_bytes = size_or_one<T>(0);
      }
    } else {
      static_assert(
          advice::never<A>,
          "cuguard: this kernel parameter needs device memory of its element type. For host data pass "
          "cuguard::to_device(data), kept in a variable; for a raw device pointer, "
          "cuguard::borrow(name, pointer, n)");
    }
  }

  argument describe() const {
    argument result = described_;
    result.value = &value_;
    result.size = sizeof(P);
    result.writable = !std::is_const_v<T>;
    result.restricted = shape_of<P> == form::restricted;
    return result;
  }

 private:
  template <class A>
  void take_ours(A& given) {
    constexpr bool restricts = shape_of<P> == form::restricted && shape_of<A> != form::restricted;
    constexpr bool fits = std::is_pointer_v<P> ? std::is_convertible_v<element_t<A>*, T*>
                          : restricts          ? std::is_convertible_v<A&, device_ptr<T>>
                                               : std::is_convertible_v<A&, P>;
    static_assert(
        fits,
        "cuguard: the argument does not fit the kernel's parameter. The element types must be equal, "
        "a const buffer needs a const view, a pointer cannot become a span, and a pitched_buffer needs a "
        "device_mdspan");
    described_.role = std::is_pointer_v<P> ? argument::exposed : argument::view;
    described_.element_bytes = sizeof(element_t<A>);
    described_.source = region_of(given);
    described_.may_point_anywhere = shape_of<A> == form::pointer || shape_of<A> == form::restricted;
    if constexpr (is_owner<A>) {
      if (!given) return;  // `launch` throws, since it knows which argument this is.
    }
    if constexpr (fits && std::is_pointer_v<P>) {
      if constexpr (CUGUARD_CHECKS && !std::is_const_v<T>) raw(given);  // An unported kernel writes unseen.
      value_ = reinterpret_cast<element_t<A>*>(described_.source.data);
    } else if constexpr (fits && restricts) {
      value_ = restricted(device_ptr<T>(given));
    } else if constexpr (fits) {
      value_ = given;
    }
  }

  P value_{};
  argument described_;
};

/// The type in which `launch` takes the argument for a parameter of type P.
template <class P>
using parameter =
    std::conditional_t<is_data_pointer<P> || (traits<P>::on_device && !is_owner<P>), memory_parameter<P>, P>;

template <class P>
argument describe(const memory_parameter<P>& given) {
  return given.describe();
}

template <class P>
argument describe(const P& given) {
  argument result;
  result.value = bytes_of(__builtin_addressof(given));
  result.size = sizeof(P);
  if constexpr (CUGUARD_CHECKS) result.view_pattern = view_pattern<P>();
  return result;
}

template <class P>
constexpr void expect_valid_parameter() {
  if constexpr (std::is_reference_v<P>) {
    static_assert(
        advice::never<P>,
        "cuguard: a kernel's reference parameter would point into host memory. Take it by value, or "
        "take a device_ptr");
  } else if constexpr (is_owner<P>) {
    static_assert(advice::never<P>,
                  "cuguard: a kernel cannot own a buffer. Take a device_span or a device_ptr");
  } else if constexpr (traits<P>::on_host) {
    static_assert(advice::never<P>, "cuguard: a kernel cannot use a host_span. Take a device_span");
  } else {
    static_assert(is_bitwise<P>,
                  "cuguard: a kernel's parameter is copied byte by byte, so it may have no destructor and no "
                  "virtual functions. Use a plain struct of views, or specialise enable_bitwise_copy");
  }
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

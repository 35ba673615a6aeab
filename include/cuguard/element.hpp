// Which types may be elements of a buffer or parameters of a kernel.
#pragma once

#include <cuguard/detail/site.hpp>

namespace cuguard {

/// Specialise as `std::true_type` for a type that has a destructor or virtual functions, and is still safe
/// to copy to the device byte by byte.
template <class T>
struct enable_bitwise_copy : std::false_type {};

namespace detail {

template <class T>
constexpr bool is_extended_lambda() {
#ifdef __CUDACC_EXTENDED_LAMBDA__
  return __nv_is_extended_device_lambda_closure_type(T) ||
         __nv_is_extended_host_device_lambda_closure_type(T);
#else
  return false;
#endif
}

// Not "trivially copyable", which __half2 and std::pair fail.
template <class T, class U = std::remove_cv_t<std::remove_all_extents_t<T>>>
inline constexpr bool is_bitwise = (std::is_trivially_destructible_v<U> && !std::is_polymorphic_v<U>) ||
                                   is_extended_lambda<U>() || enable_bitwise_copy<U>::value;

/// How many elements an array of any rank has; 1 for anything else.
template <class T>
inline constexpr std::size_t elements_in = 1;
template <class T, std::size_t N>
inline constexpr std::size_t elements_in<T[N]> = N* elements_in<T>;

/// Text that holds the name of T. Reports cut the name out of it.
template <class T>
CUGUARD_INLINE const char* signature() {
  return __PRETTY_FUNCTION__;
}

/// An element type, for the untyped half of the library.
struct element {
  std::size_t bytes = 1;
  const char* signature = "";
};

template <class T>
element element_of() {
  static_assert(is_bitwise<T>,
                "cuguard: an element is copied byte by byte, so it may have no destructor and no virtual "
                "functions. Use a plain struct with device_span members, or specialise enable_bitwise_copy");
  return {sizeof(T), signature<std::remove_cv_t<T>>()};
}

[[noreturn]] void throw_size_overflow(count n, element type, site at);

/// `n` as a size. Throws `size_overflow` if it is negative or its bytes do not fit an address.
inline std::size_t checked_size(count n, element type, site at) {
  if (n.negative || n.bits > (~std::size_t{0} >> 1) / type.bytes) throw_size_overflow(n, type, at);
  return n.bits;
}

}  // namespace detail
}  // namespace cuguard

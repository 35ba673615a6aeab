// Which of PyTorch's scalar types a C++ type stands for.
#pragma once

#include <cuguard/element.hpp>

// CUDA's own, from headers that are slow to compile.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace cuguard::detail {

struct tensor_element {
  element type;
  /// As PyTorch's `toString` gives it. Null for its own classes, which have the name of their scalar type.
  const char* scalar_type;
};

/// `at::Half`, `at::BFloat16` and the 8-bit floats.
template <class T, class = void>
inline constexpr bool is_pytorch_float = false;
template <class T>
inline constexpr bool is_pytorch_float<T, std::void_t<decltype(T::from_bits())>> = true;

/// The `complex<Part>` of PyTorch, Thrust, libcu++ or the standard library.
template <class T, class Part, class = void>
inline constexpr bool is_complex_of = false;
template <class T, class Part>
inline constexpr bool is_complex_of<T, Part, std::void_t<decltype(std::declval<const T&>().imag())>> =
    std::is_same_v<plain<decltype(std::declval<const T&>().imag())>, Part> && sizeof(T) == 2 * sizeof(Part);

template <class T>
constexpr const char* scalar_type_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return "Bool";
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    if (std::is_signed_v<T>)
      return sizeof(T) == 1 ? "Char" : sizeof(T) == 2 ? "Short" : sizeof(T) == 4 ? "Int" : "Long";
    return sizeof(T) == 1 ? "Byte" : sizeof(T) == 2 ? "UInt16" : sizeof(T) == 4 ? "UInt32" : "UInt64";
  } else if constexpr (std::is_same_v<T, float>) {
    return "Float";
  } else if constexpr (std::is_same_v<T, double>) {
    return "Double";
  } else if constexpr (std::is_same_v<T, __half>) {
    return "Half";
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return "BFloat16";
  } else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>) {
    return "Float8_e4m3fn";
  } else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>) {
    return "Float8_e5m2";
  } else if constexpr (std::is_same_v<T, float2> || is_complex_of<T, float>) {
    return "ComplexFloat";
  } else if constexpr (std::is_same_v<T, double2> || is_complex_of<T, double>) {
    return "ComplexDouble";
  } else {
    static_assert(is_pytorch_float<T>,
                  "cuguard: no tensor has elements of this type. Borrow it as its own scalar type, or give "
                  "borrow a pointer, extents and strides");
    return nullptr;
  }
}

template <class T>
tensor_element tensor_element_of() {
  return {element_of<T>(), scalar_type_of<std::remove_cv_t<T>>()};
}

}  // namespace cuguard::detail

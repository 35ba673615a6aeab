// How one element of any type is printed.
#pragma once

#include <cuguard/detail/site.hpp>

#include <array>
#include <cstring>
#include <new>
#include <ostream>

namespace cuguard::detail {

template <class T, class = void>
inline constexpr bool is_streamable = false;
template <class T>
inline constexpr bool
    is_streamable<T, std::void_t<decltype(std::declval<std::ostream&>() << std::declval<const T&>())>> = true;

namespace printer_probe {
// This is a better match than any operator that needs a conversion, and a worse one than a type's own.
struct no_printer {};
template <class T>
no_printer operator<<(std::ostream&, const T&);

template <class T, class = void>
inline constexpr bool has_own_printer = is_streamable<T>;
template <class T>
inline constexpr bool has_own_printer<
    T, std::enable_if_t<
           std::is_same_v<decltype(std::declval<std::ostream&>() << std::declval<const T&>()), no_printer>>> =
    false;
}  // namespace printer_probe

/// `__half`, `__nv_bfloat16` and the 8-bit formats, recognised without their headers.
template <class T>
inline constexpr bool is_small_float = std::is_class_v<T> &&
                                       sizeof(T) <= 2 && std::is_constructible_v<float, const T&>;

template <class T, class = void>
inline constexpr bool has_xy = false;
template <class T>
inline constexpr bool has_xy<T, std::void_t<decltype(sizeof(T::x) + sizeof(T::y))>> = true;
template <class T, class = void>
inline constexpr bool has_z = false;
template <class T>
inline constexpr bool has_z<T, std::void_t<decltype(sizeof(T::z))>> = true;
template <class T, class = void>
inline constexpr bool has_w = false;
template <class T>
inline constexpr bool has_w<T, std::void_t<decltype(sizeof(T::w))>> = true;

/// Whether the members x, y and perhaps z and w are all that T holds, as in `float3` and `__half2`.
template <class T>
constexpr bool is_vector_type() {
  if constexpr (has_xy<T>) {
    std::size_t bytes = sizeof(T::x) + sizeof(T::y);
    if constexpr (has_z<T>) bytes += sizeof(T::z);
    if constexpr (has_w<T>) bytes += sizeof(T::w);
    return bytes == sizeof(T);
  } else {
    return false;
  }
}

/// Calls `visit` with the x of each vector, then with the y of each, and so on.
template <class Visit, class... Vectors>
void for_each_component(Visit visit, const Vectors&... vectors) {
  visit(vectors.x...);
  visit(vectors.y...);
  if constexpr ((has_z<Vectors> && ...)) visit(vectors.z...);
  if constexpr ((has_w<Vectors> && ...)) visit(vectors.w...);
}

template <class T>
inline constexpr bool is_pair = false;
template <class First, class Second>
inline constexpr bool is_pair<std::pair<First, Second>> = true;
template <class T>
inline constexpr bool is_fixed_array = std::is_array_v<T>;
template <class T, std::size_t N>
inline constexpr bool is_fixed_array<std::array<T, N>> = true;

/// A `<<` that needs a conversion is used only for a type that has no better form here.
template <class T>
inline constexpr bool prints_itself =
    !std::is_array_v<T> && is_streamable<T> &&
    (printer_probe::has_own_printer<T> || !(std::is_enum_v<T> || is_small_float<T> || is_vector_type<T>()));

/// `<01 00 ff>`.
void write_bytes(std::ostream& out, const void* first, std::size_t bytes);

template <class T>
void write_value(std::ostream& out, const T& value);

/// Writes the parts of one element between brackets. The stream's width applies to each part.
class part_writer {
 public:
  part_writer(std::ostream& out, char opening) : out_(out), width_(out.width(0)) { out << opening; }

  template <class T>
  void operator()(const T& part) {
    out_ << std::exchange(separator_, ", ");
    out_.width(width_);
    write_value(out_, part);
  }

 private:
  std::ostream& out_;
  std::streamsize width_;
  const char* separator_ = "";
};

template <class T>
void write_value(std::ostream& out, const T& value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= sizeof(long long)) {
    out << +value;  // A `char` is a number here.
  } else if constexpr (std::is_pointer_v<T>) {
    out << (const void*)value;  // A `char*` must not be followed.
  } else if constexpr (prints_itself<T>) {
    out << value;
  } else if constexpr (std::is_enum_v<T>) {
    out << +static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (is_small_float<T>) {
    out << static_cast<float>(value);
  } else if constexpr (is_vector_type<T>()) {
    for_each_component(part_writer(out, '('), value);
    out << ')';
  } else if constexpr (is_pair<T>) {
    part_writer write_part(out, '(');
    write_part(value.first);
    write_part(value.second);
    out << ')';
  } else if constexpr (is_fixed_array<T>) {
    part_writer write_part(out, '[');
    for (const auto& part : value) write_part(part);
    out << ']';
  } else {
    write_bytes(out, __builtin_addressof(value), sizeof value);
  }
}

/// A T with the given bytes, which need not be aligned. T needs no constructor.
template <class T>
class element_copy {
 public:
  explicit element_copy(const std::byte* bytes) {
    std::memcpy(storage_, bytes, sizeof(T));
    // Unwritten memory can hold any byte, and a `bool` only two.
    if constexpr (std::is_same_v<T, bool>) storage_[0] = storage_[0] != 0;
  }

  const T& get() const { return *std::launder(reinterpret_cast<const T*>(storage_)); }

 private:
  alignas(T) unsigned char storage_[sizeof(T)];
};

using element_writer = void (*)(std::ostream& out, const std::byte* element);

template <class T>
void write_element(std::ostream& out, const std::byte* bytes) {
  write_value(out, element_copy<T>(bytes).get());
}

}  // namespace cuguard::detail

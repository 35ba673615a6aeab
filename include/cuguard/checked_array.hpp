// An array that checks its own indices, for the memory that a kernel declares itself.
#pragma once

#include <cuguard/borrow.hpp>
#include <cuguard/casts.hpp>
#include <cuguard/in_kernel.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {
template <class T, std::size_t... N>
struct checked_array;
}  // namespace CUGUARD_MODE

namespace detail {

/// An index with its line and its function, by whose name a report finds the launch.
struct array_index {
  template <class I>
  CUGUARD_INLINE constexpr array_index(I index, site line = site::on_either_side(),
                                       const char* caller = __builtin_FUNCTION())
      : i(index, line), function(caller) {}

  subscript i;
  const char* function;
};

inline namespace CUGUARD_MODE {

/// The first axis of an array: how many items it has, and whether those are elements or rows.
template <class T, std::size_t First, std::size_t... Rest>
struct outer_axis {
  static constexpr std::size_t extent = First;
  using item = std::conditional_t<sizeof...(Rest) == 0, T, checked_array<T, Rest...>>;

  CUGUARD_INLINE static std::ptrdiff_t checked([[maybe_unused]] const volatile void* array,
                                               const array_index& index) {
#if CUGUARD_CHECKS
    if (__builtin_expect(static_cast<std::size_t>(index.i.value) >= First, false)) {
      constexpr fault what = sizeof...(Rest) == 0 ? fault::index : fault::axis;
      const word where =
          sizeof...(Rest) == 0 ? address_of(array) : axis_detail(0, sizeof...(Rest) + 1, address_of(array));
      const auto i = static_cast<word>(index.i.value);
      CUGUARD_ON_HOST(throw_fault(what, i, First, where, array_bit, element_of<T>(), index.i.at);)
      CUGUARD_ON_DEVICE(fail<std::remove_cv_t<T>>(what, i, First, where,
                                                  array_bit | address_of(index.function),
                                                  address_of(signature<extent_list<First, Rest...>>()),
                                                  index.i.at.file, index.i.at.line);
                        this_thread::exit();)
    }
#endif
    return index.i.value;
  }
};

/// Has a `type` if a View may be made of the elements of an array of that rank: flat, or in the array's
/// shape. It goes by specialisation, because nvcc would give the line of a constraint's expression to the
/// array's `[]`.
template <class View, class T, std::size_t Rank>
struct if_view_of_array {};
template <class U, class T, std::size_t Rank>
struct if_view_of_array<device_span<U>, T, Rank> : std::enable_if<adds_qualifiers<T, U>> {};
template <class U, class T, std::size_t Rank>
struct if_view_of_array<device_ptr<U>, T, Rank> : std::enable_if<adds_qualifiers<T, U>> {};
template <class U, class T, std::size_t Rank>
struct if_view_of_array<device_mdspan<U, Rank>, T, Rank> : std::enable_if<adds_qualifiers<T, U>> {};
template <class U, class T, std::size_t Rank>
struct if_view_of_array<strided_span<U, Rank>, T, Rank> : std::enable_if<adds_qualifiers<T, U>> {};

#if CUGUARD_KERNELS
template <std::size_t... N, class T>
__device__ __forceinline__ device_span<T> flat_span(T* first, const char* function) {
  return span_in_kernel(first, (N * ...), array_bit, function, signature<extent_list<N...>>());
}

template <class View, std::size_t... N, class T>
__device__ __forceinline__ View view_of_array(T* first, const char* function) {
  if constexpr (std::is_convertible_v<device_span<T>, View>) {
    return flat_span<N...>(first, function);
  } else {
    return reshape(flat_span<N...>(first, function), N...);
  }
}

/// What `checked` gives for an array of that rank.
template <class T, std::size_t Rank>
using natural_view = std::conditional_t<Rank == 1, device_span<T>, device_mdspan<T, Rank>>;
#endif

}  // namespace CUGUARD_MODE
}  // namespace detail

inline namespace CUGUARD_MODE {

/// Replaces `T name[N]...` in shared, local or constant memory. It has the raw array's size and no
/// constructor, and takes braces as a `std::array` does. A checked build checks each axis on its own; in
/// release an access is that of the raw array.
template <class T, std::size_t... N>
struct checked_array {
  static_assert(sizeof...(N) > 0 && (... && (N > 0)), "cuguard: give an extent above 0 for each axis");

 private:
  using outer = detail::outer_axis<T, N...>;
  using item = typename outer::item;
  template <class View, class U>
  using if_view = detail::if_view_of_array<detail::plain<View>, U, sizeof...(N)>;

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;

  /// An element or, with several axes, a `checked_array` of one axis less.
  CUGUARD_INLINE item& operator[](detail::array_index i) { return items_[outer::checked(this, i)]; }
  CUGUARD_INLINE const item& operator[](detail::array_index i) const {
    return items_[outer::checked(this, i)];
  }
  CUGUARD_INLINE volatile item& operator[](detail::array_index i) volatile {
    return items_[outer::checked(this, i)];
  }
  CUGUARD_INLINE item& operator*() { return items_[0]; }
  CUGUARD_INLINE const item& operator*() const { return items_[0]; }

  CUGUARD_INLINE static constexpr std::size_t rank() { return sizeof...(N); }
  CUGUARD_INLINE static std::size_t extent(detail::subscript axis) {
    const std::size_t extents[] = {N...};
    return extents[detail::checked_axis<rank()>(detail::bounds<T>(), axis)];
  }
  /// The product of the extents.
  CUGUARD_INLINE static constexpr std::size_t size() { return (N * ...); }
  /// The raw pointer. Accesses through it are not checked.
  CUGUARD_INLINE T* data() { return detail::pun<T>(items_); }
  CUGUARD_INLINE const T* data() const { return detail::pun<const T>(items_); }

  /// Along the first axis, as for the raw array. They are raw pointers too.
  CUGUARD_INLINE item* begin() { return items_; }
  CUGUARD_INLINE item* end() { return items_ + outer::extent; }
  CUGUARD_INLINE const item* begin() const { return items_; }
  CUGUARD_INLINE const item* end() const { return items_ + outer::extent; }

#if CUGUARD_KERNELS
  /// In a kernel: a checked pointer into an array of one axis.
  __device__ __forceinline__ device_ptr<T> operator+(detail::array_index n) { return moved(data(), n); }
  __device__ __forceinline__ device_ptr<const T> operator+(detail::array_index n) const {
    return moved(data(), n);
  }

  /// In a kernel: a span or a pointer over all elements, or a `device_mdspan` or `strided_span` of this
  /// shape.
  template <class View, class = typename if_view<View, T>::type>
  __device__ __forceinline__ operator View() {
    return detail::view_of_array<View, N...>(data(), nullptr);
  }
  template <class View, class = typename if_view<View, const T>::type>
  __device__ __forceinline__ operator View() const {
    return detail::view_of_array<View, N...>(data(), nullptr);
  }
#endif

  CUGUARD_NO_RAW_POINTER(T);

  /// Public only so that this is an aggregate.
  item items_[outer::extent];

#if CUGUARD_KERNELS
 private:
  template <class U>
  __device__ __forceinline__ static device_ptr<U> moved(U* first, const detail::array_index& n) {
    static_assert(rank() == 1, "cuguard: for a pointer into an array of several axes, write a[y] + x");
    return detail::flat_span<N...>(first, n.function) + n.i.value;
  }
#endif
};

/// On the host: a span over all elements of a `__constant__` or `__device__` array.
template <class T, std::size_t... N>
static device_span<T> symbol(checked_array<T, N...>& variable, source_line at = detail::site::here()) {
  return symbol(*detail::pun<T[(N * ...)]>(&variable), at);
}
template <class T, std::size_t... N>
static device_span<const T> symbol(const checked_array<T, N...>& variable,
                                   source_line at = detail::site::here()) {
  return symbol(const_cast<checked_array<T, N...>&>(variable), at);
}

template <class T, std::size_t... N>
CUGUARD_INLINE T* raw(checked_array<T, N...>& array) {
  return array.data();
}
template <class T, std::size_t... N>
CUGUARD_INLINE const T* raw(const checked_array<T, N...>& array) {
  return array.data();
}

#if CUGUARD_KERNELS
/// A span over the array, or an mdspan if it has several axes.
template <class T, std::size_t... N>
__device__ __forceinline__ auto checked(checked_array<T, N...>& array,
                                        const char* function = __builtin_FUNCTION()) {
  return detail::view_of_array<detail::natural_view<T, sizeof...(N)>, N...>(array.data(), function);
}
template <class T, std::size_t... N>
__device__ __forceinline__ auto checked(const checked_array<T, N...>& array,
                                        const char* function = __builtin_FUNCTION()) {
  return detail::view_of_array<detail::natural_view<const T, sizeof...(N)>, N...>(array.data(), function);
}

// Each of these is the same function of `checked(array)`, or of a span over all its elements.

template <class U, class T, std::size_t... N>
__device__ __forceinline__ auto as(checked_array<T, N...>& array, source_line at = source_line::current()) {
  return as<U>(checked(array, nullptr), at);
}
template <class U, class T, std::size_t... N>
__device__ __forceinline__ auto as(const checked_array<T, N...>& array,
                                   source_line at = source_line::current()) {
  return as<U>(checked(array, nullptr), at);
}

template <class T, std::size_t... N, class... I>
__device__ __forceinline__ auto reshape(checked_array<T, N...>& array, detail::subscript first, I... rest) {
  return reshape(detail::flat_span<(N * ...)>(array.data(), nullptr), first, rest...);
}
template <class T, std::size_t... N, class... I>
__device__ __forceinline__ auto reshape(const checked_array<T, N...>& array, detail::subscript first,
                                        I... rest) {
  return reshape(detail::flat_span<(N * ...)>(array.data(), nullptr), first, rest...);
}

template <class T, std::size_t... N>
__device__ __forceinline__ auto strided(checked_array<T, N...>& array, detail::count first, detail::count n,
                                        detail::count step, source_line at = source_line::current()) {
  return strided(detail::flat_span<(N * ...)>(array.data(), nullptr), first, n, step, at);
}
template <class T, std::size_t... N>
__device__ __forceinline__ auto strided(const checked_array<T, N...>& array, detail::count first,
                                        detail::count n, detail::count step,
                                        source_line at = source_line::current()) {
  return strided(detail::flat_span<(N * ...)>(array.data(), nullptr), first, n, step, at);
}
#endif

}  // namespace CUGUARD_MODE
}  // namespace cuguard

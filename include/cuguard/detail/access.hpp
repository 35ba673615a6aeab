// How the library's headers recognise and reach into each other's types, without making that public.
#pragma once

#include <cuguard/detail/site.hpp>

namespace cuguard::detail {

struct access {
  /// A view's bounds or cursor; an owner's allocation.
  template <class X>
  CUGUARD_INLINE static auto& core(X& x) {
    return x.core_;
  }

  template <class View, class... Parts>
  CUGUARD_INLINE static View make(const Parts&... parts) {
    return View(access{}, parts...);
  }
};

enum class memory { device, pooled, pinned, managed, pitched };

inline namespace CUGUARD_MODE {
/// Declared here, so that a function of views can take an owner too without including it.
template <class Buffer, class T, memory Kind, template <class> class Span>
class flat_owner;
}  // namespace CUGUARD_MODE

enum class form { other, span, pointer, restricted, grid, strided, owner, grid_owner };

/// Specialised beside each owner and view. `element` is as const as the elements that an X gives.
template <class X>
struct traits {
  static constexpr form shape = form::other;
  static constexpr bool on_device = false;
  static constexpr bool on_host = false;
  using element = char;
};

template <class T, form Shape, bool OnDevice, bool OnHost = !OnDevice>
struct basic_traits {
  static constexpr form shape = Shape;
  static constexpr bool on_device = OnDevice;
  static constexpr bool on_host = OnHost;
  using element = T;
};

template <class X>
inline constexpr bool is_owner =
    traits<plain<X>>::shape == form::owner || traits<plain<X>>::shape == form::grid_owner;

/// An owner passes its own constness on to its elements; a view does not.
template <class X, class T = typename traits<plain<X>>::element>
using element_t = std::conditional_t<is_owner<X> && std::is_const_v<std::remove_reference_t<X>>, const T, T>;

template <class From, class To>
inline constexpr bool adds_qualifiers =
    std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>&& std::is_convertible_v<From*, To*>;

/// Whether X is of this shape and holds device memory that may be seen as elements of T.
template <class X, form Shape, class T>
inline constexpr bool gives =
    traits<plain<X>>::shape == Shape&& traits<plain<X>>::on_device&& adds_qualifiers<element_t<X>, T>;

}  // namespace cuguard::detail

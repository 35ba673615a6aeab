// What a raw pointer offers, over a cursor.
#pragma once

#include <cuguard/detail/bounds.hpp>

namespace cuguard::detail {
inline namespace CUGUARD_MODE {

template <class Pointer, class T>
class pointer_operators {
 public:
  CUGUARD_INLINE T& operator[](subscript i) const { return core_.at(i); }
  CUGUARD_INLINE T& operator*() const { return core_.at({0, site{}}); }
  CUGUARD_INLINE T* operator->() const { return __builtin_addressof(core_.at({0, site{}})); }
  CUGUARD_INLINE explicit operator bool() const { return core_.get() != nullptr; }

  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE Pointer& operator+=(I n) {
    core_.advance(static_cast<std::ptrdiff_t>(n));
    return static_cast<Pointer&>(*this);
  }
  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE Pointer& operator-=(I n) {
    return *this += -static_cast<std::ptrdiff_t>(n);
  }
  CUGUARD_INLINE Pointer& operator++() { return *this += 1; }
  CUGUARD_INLINE Pointer& operator--() { return *this -= 1; }
  CUGUARD_INLINE Pointer operator++(int) { return ++*this - 1; }
  CUGUARD_INLINE Pointer operator--(int) { return --*this + 1; }

  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE Pointer operator+(I n) const {
    Pointer moved = static_cast<const Pointer&>(*this);
    return moved += n;
  }
  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE Pointer operator-(I n) const {
    Pointer moved = static_cast<const Pointer&>(*this);
    return moved -= n;
  }
  template <class I, if_integer<I> = 0>
  CUGUARD_INLINE friend Pointer operator+(I n, const Pointer& p) {
    return p + n;
  }

  CUGUARD_INLINE friend std::ptrdiff_t operator-(const Pointer& a, const Pointer& b) {
    return get(a) - get(b);
  }
  CUGUARD_INLINE friend bool operator==(const Pointer& a, const Pointer& b) { return get(a) == get(b); }
  CUGUARD_INLINE friend bool operator!=(const Pointer& a, const Pointer& b) { return get(a) != get(b); }
  CUGUARD_INLINE friend bool operator<(const Pointer& a, const Pointer& b) { return get(a) < get(b); }
  CUGUARD_INLINE friend bool operator>(const Pointer& a, const Pointer& b) { return get(a) > get(b); }
  CUGUARD_INLINE friend bool operator<=(const Pointer& a, const Pointer& b) { return get(a) <= get(b); }
  CUGUARD_INLINE friend bool operator>=(const Pointer& a, const Pointer& b) { return get(a) >= get(b); }

 protected:
  pointer_operators() = default;
  CUGUARD_INLINE explicit pointer_operators(const cursor<T>& position) : core_(position) {}

 private:
  friend access;

  CUGUARD_INLINE static T* get(const pointer_operators& p) { return p.core_.get(); }

  cursor<T> core_;
};

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

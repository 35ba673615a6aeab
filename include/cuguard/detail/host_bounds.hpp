// The building block of host views, and their iterator.
#pragma once

#include <cuguard/detail/bounds.hpp>

#include <iterator>

namespace cuguard::detail {

/// For an element of a buffer that has been freed or has transfers in flight. Throws if that affects it.
void check_host_access(record_id id, bool freed, const volatile void* address, bool writes, word index,
                       word extent, element type, site at);

/// Whether no transfer in flight conflicts with the host's use of these bytes of a live buffer.
bool is_clear_of_transfers(record_id id, const volatile void* first, std::size_t bytes, bool writes);

/// The types of a random-access iterator, and the moves that follow from its `+=`.
template <class Iterator, class T>
class host_iterator_base {
 public:
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator_category = std::random_access_iterator_tag;

  template <class I, if_integer<I> = 0>
  Iterator& operator-=(I n) {
    return self() += -static_cast<std::ptrdiff_t>(n);
  }
  Iterator& operator++() { return self() += 1; }
  Iterator& operator--() { return self() += -1; }
  Iterator operator++(int) { return ++*this - 1; }
  Iterator operator--(int) { return --*this + 1; }

  template <class I, if_integer<I> = 0>
  friend Iterator operator+(Iterator a, I n) {
    return a += n;
  }
  template <class I, if_integer<I> = 0>
  friend Iterator operator+(I n, Iterator a) {
    return a += n;
  }
  template <class I, if_integer<I> = 0>
  friend Iterator operator-(Iterator a, I n) {
    return a -= n;
  }

 private:
  Iterator& self() { return static_cast<Iterator&>(*this); }
};

inline namespace CUGUARD_MODE {

#if CUGUARD_CHECKS
template <class T>
struct host_bounds : bounds<T> {
  using bounds<T>::bounds;
  host_bounds(const bounds<T>& run) : bounds<T>(run) {}

  T& at(std::ptrdiff_t i, site where) const {
    if (static_cast<std::size_t>(i) >= this->size) {
      throw_fault(fault::index, static_cast<word>(i), this->size, address_of(this->base), this->id(),
                  element_of<T>(), where);
    }
    const origin& from = this->header.from;
    if (from.state == nullptr) return this->base[i];
    if (const std::uint32_t state = __atomic_load_n(from.state, __ATOMIC_RELAXED); state != key_of(from.id)) {
      check_host_access(from.id, state > key_of(from.id), this->base + i, !std::is_const_v<T>,
                        static_cast<word>(i), this->size, element_of<T>(), where);
    }
    return this->base[i];
  }
};

template <class T>
class host_iterator : public host_iterator_base<host_iterator<T>, T> {
 public:
  host_iterator() = default;
  host_iterator(const host_bounds<T>& run, site made) : run_(run), made_(made) {}
  template <class U, require<adds_qualifiers<U, T>> = 0>
  host_iterator(const host_iterator<U>& other)
      : run_(other.run_.template rebound<T>(other.run_.base, other.run_.size)),
        made_(other.made_),
        offset_(other.offset_) {}

  // `*` cannot know its line, so a report gives that of `begin()` or `end()`.
  T& operator*() const { return run_.at(offset_, made_); }
  T* operator->() const { return __builtin_addressof(**this); }
  T& operator[](subscript i) const { return run_.at(offset_ + i.value, i.at); }

  template <class I, if_integer<I> = 0>
  host_iterator& operator+=(I n) {
    offset_ += static_cast<std::ptrdiff_t>(n);
    return *this;
  }

  /// The pointer, if the `n` elements from here on would all pass their checks. Otherwise null.
  T* unchecked(access, std::size_t n, bool writes) const {
    const auto first = static_cast<std::size_t>(offset_);
    if (first > run_.size || n > run_.size - first) return nullptr;
    const origin& from = run_.header.from;
    const std::uint32_t key = key_of(from.id);
    const std::uint32_t state = from.state != nullptr ? __atomic_load_n(from.state, __ATOMIC_RELAXED) : key;
    const bool passes = state == key || (state < key && is_clear_of_transfers(from.id, run_.base + first,
                                                                              n * sizeof(T), writes));
    return passes ? run_.base + first : nullptr;
  }

  friend std::ptrdiff_t operator-(const host_iterator& a, const host_iterator& b) {
    return (a.run_.base - b.run_.base) + (a.offset_ - b.offset_);
  }
  friend bool operator==(const host_iterator& a, const host_iterator& b) { return a - b == 0; }
  friend bool operator!=(const host_iterator& a, const host_iterator& b) { return a - b != 0; }
  friend bool operator<(const host_iterator& a, const host_iterator& b) { return a - b < 0; }
  friend bool operator>(const host_iterator& a, const host_iterator& b) { return a - b > 0; }
  friend bool operator<=(const host_iterator& a, const host_iterator& b) { return a - b <= 0; }
  friend bool operator>=(const host_iterator& a, const host_iterator& b) { return a - b >= 0; }

 private:
  template <class>
  friend class host_iterator;

  host_bounds<T> run_;
  site made_;
  std::ptrdiff_t offset_ = 0;
};

template <class T>
host_iterator<T> begin_of(const host_bounds<T>& run, site at) {
  return {run, at};
}

#else
template <class T>
struct host_bounds : bounds<T> {
  using bounds<T>::bounds;
  host_bounds(const bounds<T>& run) : bounds<T>(run) {}

  T& at(std::ptrdiff_t i, site) const { return this->base[i]; }
};

/// A class, as the checked one is, so that `++h.begin()` and `iterator::value_type` build in both modes. The
/// pointer that it converts to supplies the comparisons and `[]`.
template <class T>
class host_iterator : public host_iterator_base<host_iterator<T>, T> {
 public:
  host_iterator(T* position = nullptr) : position_(position) {}
  template <class U, require<adds_qualifiers<U, T>> = 0>
  host_iterator(const host_iterator<U>& other) : position_(other) {}

  operator T*() const { return position_; }
  T& operator*() const { return *position_; }
  T* operator->() const { return position_; }
  T* unchecked(access, std::size_t, bool) const { return position_; }

  template <class I, if_integer<I> = 0>
  host_iterator& operator+=(I n) {
    position_ += static_cast<std::ptrdiff_t>(n);
    return *this;
  }

 private:
  T* position_;
};

template <class T>
host_iterator<T> begin_of(const host_bounds<T>& run, site) {
  return run.base;
}
#endif

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

// The two building blocks of device views, and with them all that differs between the modes: `bounds` is a
// run of elements, and `cursor` a position that may have left its run.
#pragma once

#include <cuguard/detail/access.hpp>
#include <cuguard/detail/inspect.hpp>
#include <cuguard/detail/origin.hpp>
#include <cuguard/detail/send_fault.hpp>
#include <cuguard/element.hpp>

namespace cuguard::detail {

/// A failed check of a view, on the host. The fields mean what those of a `fault_message` do.
[[noreturn]] void throw_fault(fault what, word index, word extent, word detail, record_id id, element type,
                              site at);
[[noreturn]] void throw_host_access(const volatile void* base, std::ptrdiff_t index, std::size_t extent,
                                    record_id id, element type, site at);

/// Throws `size_overflow` if an extent is negative, or their product too large.
void expect_countable(const std::ptrdiff_t* extents, std::size_t rank, element type, site at);

CUGUARD_INLINE std::uintptr_t address_of(const volatile void* p) {
  return reinterpret_cast<std::uintptr_t>(p);
}

template <class U, class T>
CUGUARD_INLINE U* pun(T* p) {
  return reinterpret_cast<U*>(const_cast<std::remove_cv_t<T>*>(p));
}

inline namespace CUGUARD_MODE {

#if CUGUARD_CHECKS
template <class T>
struct bounds {
  view_header header;
  T* base = nullptr;
  std::size_t size = 0;

  bounds() = default;
  CUGUARD_INLINE bounds(T* first, std::size_t n, const origin& from = {}) : base(first), size(n) {
    header.from = from;
    header.layout = static_cast<std::uint32_t>(sizeof(T)) | (std::is_const_v<T> ? 0 : view_header::writable);
    header.has_history = from.state != nullptr;
  }

  CUGUARD_INLINE record_id id() const { return header.from.id; }

  /// Other bounds within the same allocation.
  template <class U>
  CUGUARD_INLINE bounds<U> rebound(U* first, std::size_t n) const {
    bounds<U> other(first, n, header.from);
    other.header.provenance = header.provenance;
    other.header.has_history = header.has_history;
    return other;
  }

  /// The same, for a view whose elements are not one run. `launch` then knows only where the first is.
  CUGUARD_INLINE bounds with_gaps(bool has_gaps = true) const {
    bounds marked = *this;
    if (has_gaps) marked.header.layout |= view_header::gaps;
    return marked;
  }

  /// As `rebound`, for a row or a column that a loop is likely to follow. Only if the history is read before
  /// that loop does nvcc compile it a second time, without the checks.
  template <class U>
  CUGUARD_INLINE bounds<U> line(U* first, std::size_t n) const {
    CUGUARD_ON_DEVICE(this_thread::compute_here(history(header).is_settled());)
    return rebound(first, n);
  }

  /// Unless `ok`, throws on the host and ends the thread in a kernel.
  template <fault What>
  CUGUARD_INLINE void expect(bool ok, word index, word extent, word detail, site at) const {
    if (__builtin_expect(ok, true)) return;
    CUGUARD_ON_DEVICE(fail_and_exit<std::remove_cv_t<T>>(What, index, extent, detail, id(), header.provenance,
                                                         at.file, at.line);)
    CUGUARD_ON_HOST(throw_fault(What, index, extent, detail, id(), element_of<T>(), at);)
  }

  /// The same for the index of one axis, in a form that lets nvcc unroll a loop around it.
  CUGUARD_INLINE void expect_below(std::size_t i, std::size_t extent, word axis, site at) const {
    if (__builtin_expect(i < extent, true)) return;
    CUGUARD_ON_DEVICE(
        fail<std::remove_cv_t<T>>(fault::axis, i, extent, axis, id(), header.provenance, at.file, at.line);
        this_thread::exit();)
    CUGUARD_ON_HOST(throw_fault(fault::axis, i, extent, axis, id(), element_of<T>(), at);)
  }

  CUGUARD_INLINE void expect_in_kernel([[maybe_unused]] std::ptrdiff_t i, [[maybe_unused]] site where) const {
    CUGUARD_ON_HOST(throw_host_access(base, i, size, id(), element_of<T>(), where);)
  }

  /// Element `i`, which is known to be within bounds, and is at `element` because of padding.
  CUGUARD_INLINE T& use(T* element, [[maybe_unused]] std::size_t i, [[maybe_unused]] site where) const {
    CUGUARD_ON_DEVICE(inspect<T>(true, header, address_of(element) - i * sizeof(T), i, size, where);)
    return *element;
  }

  /// The same in a form that costs a loop nothing if the memory is all written, and more if it is not.
  CUGUARD_INLINE T& use_in_loop(T* element, [[maybe_unused]] std::size_t i,
                                [[maybe_unused]] site where) const {
    CUGUARD_ON_DEVICE(if (const history memory(header); __builtin_expect(!memory.is_settled(), false)) {
      inspect_history<T>(i, address_of(element), header.from.shadow,
                         {size, id(), header.provenance, where, memory.state()});
    })
    return *element;
  }

  CUGUARD_INLINE T& at(const subscript& i) const {
    expect_in_kernel(i.value, i.at);
    CUGUARD_ON_DEVICE(inspect<T>(i.is_plainly_within(size), header, address_of(base),
                                 static_cast<word>(i.value), size, i.at);)
    return base[i.value];
  }

  /// Element `i`, for an atomic that reads it before it writes it.
  CUGUARD_INLINE T& to_update(const subscript& i) const {
    CUGUARD_ON_DEVICE(inspect<const T, fault::unwritten_update>(i.is_plainly_within(size), header,
                                                                address_of(base), static_cast<word>(i.value),
                                                                size, i.at);)
    return at(i);
  }

  /// The pointer, for code that the checks cannot follow. So from now on the elements count as written.
  CUGUARD_INLINE T* expose() const {
    if constexpr (!std::is_const_v<T>) {
      if (header.from.state == nullptr) return base;
      CUGUARD_ON_HOST(mark_exposed(id(), base, size * sizeof(T));)
      CUGUARD_ON_DEVICE(this_thread::raise(*header.from.state, key_of(id()));)
    }
    return base;
  }
};

template <class T>
struct cursor {
  bounds<T> run;
  std::ptrdiff_t offset = 0;

  cursor() = default;
  CUGUARD_INLINE cursor(const bounds<T>& within, std::ptrdiff_t position = 0)
      : run(within), offset(position) {
    run.header.layout |= view_header::pointer_like;
  }

  template <class U>
  CUGUARD_INLINE cursor<U> qualified() const {
    return {run.template rebound<U>(run.base, run.size), offset};
  }

  CUGUARD_INLINE record_id id() const { return run.id(); }
  /// The bounds of the one element at `i`, for a transfer.
  bounds<T> element_at(std::ptrdiff_t i, site where) const { return one_of(run, sum(offset, i), where); }
  /// The bounds of the `n` elements from here on.
  CUGUARD_INLINE bounds<T> next(count n, site where) const { return part_of(run, offset, n, where); }

  // Unsigned arithmetic, because a pointer may be moved anywhere.
  CUGUARD_INLINE static std::ptrdiff_t sum(std::ptrdiff_t a, std::ptrdiff_t b) {
    return static_cast<std::ptrdiff_t>(static_cast<std::size_t>(a) + static_cast<std::size_t>(b));
  }
  CUGUARD_INLINE T* get() const {
    return reinterpret_cast<T*>(address_of(run.base) + static_cast<std::size_t>(offset) * sizeof(T));
  }
  CUGUARD_INLINE void advance(std::ptrdiff_t n) { offset = sum(offset, n); }
  CUGUARD_INLINE T& at(const subscript& i) const { return run.at({sum(offset, i.value), i.at}); }
  CUGUARD_INLINE T& to_update(const subscript& i) const {
    return run.to_update({sum(offset, i.value), i.at});
  }
  CUGUARD_INLINE T* expose() const {
    run.expose();
    return get();
  }
};

#else
template <class T>
struct bounds {
  T* base = nullptr;
  std::size_t size = 0;

  bounds() = default;
  CUGUARD_INLINE bounds(T* first, std::size_t n, const origin& = {}) : base(first), size(n) {}

  CUGUARD_INLINE record_id id() const { return 0; }

  template <class U>
  CUGUARD_INLINE bounds<U> rebound(U* first, std::size_t n) const {
    return {first, n};
  }
  CUGUARD_INLINE bounds with_gaps(bool = true) const { return *this; }
  template <class U>
  CUGUARD_INLINE bounds<U> line(U* first, std::size_t n) const {
    return {first, n};
  }

  template <fault What>
  CUGUARD_INLINE void expect([[maybe_unused]] bool ok, [[maybe_unused]] word index,
                             [[maybe_unused]] word extent, [[maybe_unused]] word detail,
                             [[maybe_unused]] site at) const {
    CUGUARD_ON_HOST(if (!ok) throw_fault(What, index, extent, detail, 0, element_of<T>(), at);)
  }

  CUGUARD_INLINE void expect_below(std::size_t i, std::size_t extent, word axis, site at) const {
    expect<fault::axis>(i < extent, i, extent, axis, at);
  }

  CUGUARD_INLINE void expect_in_kernel([[maybe_unused]] std::ptrdiff_t i, [[maybe_unused]] site where) const {
    CUGUARD_ON_HOST(throw_host_access(base, i, size, 0, element_of<T>(), where);)
  }

  // Static, or nvcc folds the two indices of a shared tile into one, which it does not do for a raw array.
  CUGUARD_INLINE static T& use(T* element, std::size_t, site) { return *element; }
  CUGUARD_INLINE static T& use_in_loop(T* element, std::size_t, site) { return *element; }

  CUGUARD_INLINE T& at(const subscript& i) const {
    expect_in_kernel(i.value, i.at);
    return base[i.value];
  }

  CUGUARD_INLINE T& to_update(const subscript& i) const { return at(i); }
  CUGUARD_INLINE T* expose() const { return base; }
};

template <class T>
struct cursor {
  T* pointer = nullptr;

  cursor() = default;
  CUGUARD_INLINE cursor(const bounds<T>& within, std::ptrdiff_t position = 0)
      : pointer(within.base + position) {}

  template <class U>
  CUGUARD_INLINE cursor<U> qualified() const {
    return bounds<U>(pointer, 0);
  }

  CUGUARD_INLINE record_id id() const { return 0; }
  bounds<T> element_at(std::ptrdiff_t i, site where) const {
    return pointer != nullptr ? bounds<T>(pointer + i, 1) : one_of(bounds<T>(), i, where);
  }
  CUGUARD_INLINE bounds<T> next(count n, [[maybe_unused]] site where) const {
    CUGUARD_ON_HOST(checked_size(n, element_of<T>(), where);)
    return {pointer, n.bits};
  }

  CUGUARD_INLINE T* get() const { return pointer; }
  CUGUARD_INLINE void advance(std::ptrdiff_t n) { pointer += n; }
  CUGUARD_INLINE T& at(const subscript& i) const { return bounds<T>(pointer, 0).at(i); }
  CUGUARD_INLINE T& to_update(const subscript& i) const { return at(i); }
  CUGUARD_INLINE T* expose() const { return pointer; }
};
#endif

template <class T>
CUGUARD_INLINE bounds<T> part_of(const bounds<T>& run, count offset, count n, site at) {
  CUGUARD_ON_HOST(if (n.negative) throw_size_overflow(n, element_of<T>(), at);)
  run.template expect<fault::subrange>(offset.bits <= run.size && n.bits <= run.size - offset.bits,
                                       offset.bits, run.size, n.bits, at);
  return run.rebound(run.base + offset.bits, n.bits);
}

template <class T>
bounds<T> one_of(const bounds<T>& run, std::ptrdiff_t i, site at) {
  const auto index = static_cast<std::size_t>(i);
  run.template expect<fault::index>(index < run.size, index, run.size, address_of(run.base), at);
  return run.rebound(run.base + i, 1);
}

/// `axis` as an index into the extents of a view of that rank.
template <std::size_t Rank, class T>
CUGUARD_INLINE std::size_t checked_axis(const bounds<T>& run, const subscript& axis) {
  const auto index = static_cast<std::size_t>(axis.value);
  run.template expect<fault::rank>(index < Rank, index, Rank, 0, axis.at);
  return index;
}

/// A stride in bytes as one in elements.
template <class T>
CUGUARD_INLINE std::ptrdiff_t in_elements(const bounds<T>& run, std::ptrdiff_t bytes, site at) {
  constexpr auto each = static_cast<std::ptrdiff_t>(sizeof(T));
  run.template expect<fault::odd_pitch>(bytes % each == 0, 0, 0,
                                        static_cast<word>(bytes < 0 ? -bytes : bytes), at);
  return bytes / each;
}

/// How many elements are left without `n` of them.
template <class T>
CUGUARD_INLINE std::size_t rest_of(const bounds<T>& run, count n) {
  // Where a check follows, it should complain of `n` and not of a count that has wrapped around.
  bool checked = CUGUARD_CHECKS;
  CUGUARD_ON_HOST(checked = true;)
  return checked && n.bits > run.size ? 0 : run.size - n.bits;
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

// The members that owners share.
#pragma once

#include <cuguard/detail/allocation.hpp>
#include <cuguard/detail/move_only.hpp>
#include <cuguard/device_span.hpp>

namespace cuguard::detail {

template <class T>
class pass_buffer_data_not_the_buffers_address {
 public:
  explicit pass_buffer_data_not_the_buffers_address(T* buffer) : buffer_(buffer) {}

  operator T*() const { return buffer_; }
  template <class U, require<!std::is_same_v<U, const T>> = 0>
  operator U*() const = delete;

  T* operator->() const { return buffer_; }
  T& operator*() const { return *buffer_; }

 private:
  T* buffer_;
};

inline namespace CUGUARD_MODE {

template <class Buffer, class T, memory Kind>
class owner {
  static_assert(!std::is_const_v<T>, "cuguard: make the buffer const, not its element type");

 public:
  using value_type = T;
  using size_type = std::size_t;

  std::size_t size() const noexcept { return core_.size() * core_.rows(); }
  std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  /// Whether it is allocated. A buffer of no elements is.
  explicit operator bool() const noexcept { return core_.allocated(); }
  /// The device that was current when it was allocated, or -1.
  int device() const noexcept { return core_.device(); }

  /// What it was named when it was made; empty if it has none, or is unallocated.
  std::string name() const { return core_.name(); }

  /// The raw pointer, or null. Accesses through it are not checked, so unless it is const, every element
  /// counts as written.
  T* data() {
    const std::size_t padded = (core_.rows() * core_.pitch() + sizeof(T) - 1) / sizeof(T);
    return bounds<T>(static_cast<T*>(core_.data()), padded, core_.from()).expose();
  }
  const T* data() const noexcept { return static_cast<const T*>(core_.data()); }

  /// A new buffer with the same name and contents. A pooled one is copied on its stream; any other waits.
  [[nodiscard]] Buffer clone(source_line at = site::here()) const {
    Buffer copy;
    copy.core_ = core_.clone(at);
    return copy;
  }

  /// Frees the memory, and leaves the buffer unallocated.
  void reset(source_line at = site::here()) noexcept { core_.reset(at); }

  /// Converts to a pointer to the buffer and to nothing else, which stops `cudaMalloc(&buffer, n)`.
  auto operator&() { return pass_buffer_data_not_the_buffers_address<Buffer>(static_cast<Buffer*>(this)); }
  auto operator&() const {
    return pass_buffer_data_not_the_buffers_address<const Buffer>(static_cast<const Buffer*>(this));
  }

 protected:
  template <class... Arguments>
  explicit owner(access, const Arguments&... arguments) : core_(arguments...) {}

  static allocation_request request(label name, count n, site at, memory kind = Kind) {
    return {kind, name, element_of<T>(), at, n, 1, nullptr, nullptr, alignof(T)};
  }

 private:
  friend access;

  allocation core_;
};

/// An owner of one run of elements, seen through a `Span`.
template <class Buffer, class T, memory Kind, template <class> class Span>
class flat_owner : public owner<Buffer, T, Kind> {
  // nvcc prints the alias, not what it stands for.
  using store_the_buffer_in_a_variable = advice::store_the_buffer_in_a_variable_first;

 public:
  using iterator = typename Span<T>::iterator;
  using const_iterator = typename Span<const T>::iterator;

  /// Views. Each throws `unallocated` if the buffer is.
  Span<T> span(source_line at = site::here()) & { return whole<T>(at); }
  Span<const T> span(source_line at = site::here()) const& { return whole<const T>(at); }
  Span<const T> cspan(source_line at = site::here()) const& { return whole<const T>(at); }
  Span<T> subspan(count offset, count n, source_line at = site::here()) & { return part<T>(offset, n, at); }
  Span<const T> subspan(count offset, count n, source_line at = site::here()) const& {
    return part<const T>(offset, n, at);
  }
  Span<T> subspan(count offset, source_line at = site::here()) & { return span(at).subspan(offset, at); }
  Span<const T> subspan(count offset, source_line at = site::here()) const& {
    return span(at).subspan(offset, at);
  }
  iterator begin(source_line at = site::here()) & { return start<T>(at); }
  iterator end(source_line at = site::here()) & { return start<T>(at) + this->size(); }
  const_iterator begin(source_line at = site::here()) const& { return start<const T>(at); }
  const_iterator end(source_line at = site::here()) const& { return start<const T>(at) + this->size(); }

  template <class I, if_integer<I> = 0>
  iterator operator+(I n) & {
    return start<T>({}) + n;
  }
  template <class I, if_integer<I> = 0>
  const_iterator operator+(I n) const& {
    return start<const T>({}) + n;
  }

  void span(store_the_buffer_in_a_variable = {}) const&& = delete;
  void cspan(store_the_buffer_in_a_variable = {}) const&& = delete;
  void subspan(count, count, store_the_buffer_in_a_variable = {}) const&& = delete;
  void subspan(count, store_the_buffer_in_a_variable = {}) const&& = delete;
  void begin(store_the_buffer_in_a_variable = {}) const&& = delete;
  void end(store_the_buffer_in_a_variable = {}) const&& = delete;
  template <class I, class Advice = store_the_buffer_in_a_variable>
  Advice operator+(I) const&& = delete;

  /// Keeps the name, the stream and the leading elements, and leaves the rest unwritten. It moves to a new
  /// allocation, makes old views stale and waits as `clone` does, unless a `device_buffer` has the capacity.
  void resize(count n, source_line at = site::here()) {
    access::core(*this).resize(this->request({}, n, at));
  }

 protected:
  using owner<Buffer, T, Kind>::owner;

  template <class U>
  Span<U> whole(site at) const {
    const allocation& core = access::core(*this);
    const origin from = Kind == memory::pinned ? core.host_origin(at) : core.device_origin(at);
    return {access{}, bounds<U>(static_cast<U*>(core.data()), core.size(), from)};
  }

 private:
  // Checked here first, since a release view does not know the buffer's name.
  template <class U>
  Span<U> part(count offset, count n, site at) const {
    const Span<U> all = whole<U>(at);
    if (!n.negative && (offset.bits > all.size() || n.bits > all.size() - offset.bits)) {
      throw_fault(fault::subrange, offset.bits, all.size(), n.bits, access::core(*this).from().id,
                  element_of<T>(), at);
    }
    return all.subspan(offset, n, at);
  }

  template <class U>
  typename Span<U>::iterator start(site at) const {
    if constexpr (Kind == memory::pinned) {
      return whole<U>(at).begin(at);
    } else {
      return whole<U>(at).begin();
    }
  }
};

}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

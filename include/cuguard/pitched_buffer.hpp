#pragma once

#include <cuguard/detail/owner.hpp>
#include <cuguard/device_mdspan.hpp>

namespace cuguard {
inline namespace CUGUARD_MODE {

/// Owns an uninitialised matrix from `cudaMallocPitch`, whose rows are padded. It gives a `device_mdspan` and
/// never a flat view. Transfers skip the padding, so the other side may be `rows * cols` elements in one run.
template <class T>
class pitched_buffer : public detail::owner<pitched_buffer<T>, T, detail::memory::pitched> {
  using base = detail::owner<pitched_buffer<T>, T, detail::memory::pitched>;
  using store_the_buffer_in_a_variable = detail::advice::store_the_buffer_in_a_variable_first;

 public:
  /// Unallocated.
  pitched_buffer(source_line at = detail::site::here()) noexcept : base(detail::access{}, at) {}

  pitched_buffer(detail::count rows, detail::count cols, source_line at = detail::site::here())
      : pitched_buffer(detail::label(), rows, cols, at) {}
  pitched_buffer(detail::label name, detail::count rows, detail::count cols,
                 source_line at = detail::site::here())
      : base(detail::access{}, matrix(name, rows, cols, at)) {}

  CUGUARD_MOVE_ONLY(pitched_buffer);

  /// The rows for axis 0, the columns for axis 1.
  std::size_t extent(detail::subscript axis) const { return whole<const T>(core().from()).extent(axis); }
  /// From the start of one row to the start of the next.
  std::size_t pitch_bytes() const noexcept { return core().pitch(); }

  /// Views. Each throws `unallocated` if the buffer is.
  device_mdspan<T, 2> span(source_line at = detail::site::here()) & {
    return whole<T>(core().device_origin(at));
  }
  device_mdspan<const T, 2> span(source_line at = detail::site::here()) const& { return cspan(at); }
  device_mdspan<const T, 2> cspan(source_line at = detail::site::here()) const& {
    return whole<const T>(core().device_origin(at));
  }
  void span(store_the_buffer_in_a_variable = {}) const&& = delete;
  void cspan(store_the_buffer_in_a_variable = {}) const&& = delete;

  /// Keeps the name and the elements that both shapes have, and makes old views stale. Waits for the device.
  void resize(detail::count rows, detail::count cols, source_line at = detail::site::here()) {
    detail::access::core(*this).resize(matrix({}, rows, cols, at));
  }

  template <class... I>
  auto subspan(I...) const {
    static_assert(detail::advice::never<I...>,
                  "cuguard: the rows are padded, so there is no flat view. Use span().row(i), or pass the "
                  "whole buffer to download or copy");
  }

 private:
  const detail::allocation& core() const { return detail::access::core(*this); }

  static detail::allocation_request matrix(detail::label name, detail::count rows, detail::count cols,
                                           detail::site at) {
    detail::allocation_request wanted = base::request(name, cols, at);
    wanted.rows = rows;
    return wanted;
  }

  template <class U>
  device_mdspan<U, 2> whole(const detail::origin& from) const {
    detail::array_layout<U, 2> all{{}, {core().rows(), core().size()}, core().pitch()};
    all.start_at(static_cast<U*>(core().data()), detail::bounds<U>(nullptr, this->size(), from));
    return {detail::access{}, all};
  }
};

}  // namespace CUGUARD_MODE

template <class T>
struct detail::traits<pitched_buffer<T>> : basic_traits<T, form::grid_owner, true> {};

}  // namespace cuguard

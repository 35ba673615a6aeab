// The shape of a launch.
#pragma once

#include <cuguard/stream.hpp>

namespace cuguard {
namespace detail {

struct coverage;
struct grouping;

/// One to three integers of any type, or a `dim3`. Unlike a `dim3` it does not narrow them.
struct shape {
  count x, y = 1, z = 1;
  bool flat = false;

  template <class I, if_integer<I> = 0>
  shape(I n) : x(n), flat(true) {}
  shape(count width, count height, count depth = 1) : x(width), y(height), z(depth) {}
  shape(dim3 d) : x(d.x), y(d.y), z(d.z) {}
};

}  // namespace detail

/// What `<<<>>>` takes. A number that no launch could have throws `bad_launch` here; the limits of the
/// device and the kernel are applied by `launch`.
class launch_config {
 public:
  launch_config(detail::shape blocks, detail::shape threads, detail::count dynamic_shared_bytes = 0,
                stream_ref queue = {}, source_line at = detail::site::here());

  /// A copy with this much dynamic shared memory.
  [[nodiscard]] launch_config shared(detail::count bytes, source_line at = detail::site::here()) const;
  /// A copy that runs on this stream.
  [[nodiscard]] launch_config on(stream_ref queue) const {
    launch_config changed = *this;
    changed.stream = queue;
    return changed;
  }
  /// A copy whose blocks all run at once, so that the kernel may call `this_grid().sync()`. `launch` throws
  /// `bad_launch` if the device cannot hold that many.
  [[nodiscard]] launch_config cooperative() const {
    launch_config changed = *this;
    changed.cooperative_ = true;
    return changed;
  }
  /// A copy whose blocks run in clusters of this shape, which needs compute capability 9.0. The grid still
  /// counts blocks, and each of its axes must be a multiple of the cluster's.
  [[nodiscard]] launch_config cluster(detail::shape blocks, source_line at = detail::site::here()) const;

  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  stream_ref stream;

 private:
  friend detail::coverage;
  friend detail::grouping;

  dim3 cluster_{0, 0, 0};
  bool cooperative_ = false;
  bool may_be_empty_ = false;
};

namespace detail {

struct coverage {
  static launch_config of(const shape& elements, const shape& block, stream_ref on, site at);
  /// Whether this is the cover of nothing. Any other grid of 0 is a mistake.
  static bool is_empty(const launch_config& c) {
    return c.may_be_empty_ && (c.grid.x == 0 || c.grid.y == 0 || c.grid.z == 0);
  }
};

/// Which blocks of a launch must run at the same time.
struct grouping {
  static bool is_cooperative(const launch_config& c) { return c.cooperative_; }
  /// Zeros if no clusters were asked for.
  static dim3 cluster_of(const launch_config& c) { return c.cluster_; }
};

/// Carries the calling file's default stream and line into a function that has no parameter for them.
struct caller {
  caller(source_line line, stream_ref stream = {}) : default_stream(stream), at(line) {}

  stream_ref default_stream;
  site at;
};

}  // namespace detail

/// Enough blocks for one thread per element, and none for no elements. In 2-D or 3-D write
/// `cover({width, height}, {32, 8})` or pass `dim3`s: x comes first.
inline launch_config cover(detail::shape elements, detail::shape block,
                           detail::caller from = detail::caller(detail::site::here())) {
  return detail::coverage::of(elements, block, from.default_stream, from.at);
}

/// The same with blocks of 256 threads: 16 x 16 unless `elements` is a single number.
inline launch_config cover(detail::shape elements,
                           detail::caller from = detail::caller(detail::site::here())) {
  return cover(elements, elements.flat ? detail::shape(256) : detail::shape(16, 16), from);
}

}  // namespace cuguard

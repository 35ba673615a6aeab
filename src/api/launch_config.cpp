#include "report/launch_messages.hpp"
#include "report/messages.hpp"

#include <cuguard/launch_config.hpp>

#include <limits>

namespace cuguard {
namespace detail {
namespace {

constexpr std::size_t most_in_grid[] = {std::numeric_limits<int>::max(), 65535, 65535};
constexpr std::size_t most_in_block[] = {1024, 1024, 64};

/// What fits a `dim3` is left for `launch` to judge by the device's own limits.
dim3 narrow(const shape& s, const char* what, const std::size_t (&limits)[3], site at) {
  const count values[] = {s.x, s.y, s.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (values[axis].negative || values[axis].bits > std::numeric_limits<unsigned>::max()) {
      raise(report_bad_dimension(what, axis, values[axis], limits[axis]), at);
    }
  }
  return {static_cast<unsigned>(s.x.bits), static_cast<unsigned>(s.y.bits), static_cast<unsigned>(s.z.bits)};
}

std::size_t shared_size(count bytes, site at) {
  if (bytes.negative || bytes.bits > std::numeric_limits<int>::max())
    raise(report_bad_shared_size(bytes), at);
  return bytes.bits;
}

unsigned cluster_extent(count blocks, int axis, site at) {
  if (blocks.negative || blocks.bits == 0 || blocks.bits > most_in_grid[axis])
    raise(report_bad_cluster_extent(axis, blocks), at);
  return static_cast<unsigned>(blocks.bits);
}

}  // namespace

launch_config coverage::of(const shape& elements, const shape& block, stream_ref on, site at) {
  const dim3 threads = narrow(block, "block", most_in_block, at);
  const auto blocks = [&](count n, unsigned per_block, int axis) {
    if (per_block == 0) raise(report_bad_dimension("block", axis, 0, most_in_block[axis]), at);
    if (n.negative) raise(report_size_overflow(n, {}), at);
    return n.bits / per_block + (n.bits % per_block != 0 ? 1 : 0);
  };
  launch_config config(
      {blocks(elements.x, threads.x, 0), blocks(elements.y, threads.y, 1), blocks(elements.z, threads.z, 2)},
      threads, 0, on, at);
  config.may_be_empty_ = true;
  return config;
}

}  // namespace detail

launch_config::launch_config(detail::shape blocks, detail::shape threads, detail::count dynamic_shared_bytes,
                             stream_ref queue, source_line at)
    : grid(detail::narrow(blocks, "grid", detail::most_in_grid, at)),
      block(detail::narrow(threads, "block", detail::most_in_block, at)),
      shared_bytes(detail::shared_size(dynamic_shared_bytes, at)),
      stream(queue) {}

launch_config launch_config::shared(detail::count bytes, source_line at) const {
  launch_config changed = *this;
  changed.shared_bytes = detail::shared_size(bytes, at);
  return changed;
}

launch_config launch_config::cluster(detail::shape blocks, source_line at) const {
  launch_config changed = *this;
  changed.cluster_ = {detail::cluster_extent(blocks.x, 0, at), detail::cluster_extent(blocks.y, 1, at),
                      detail::cluster_extent(blocks.z, 2, at)};
  return changed;
}

}  // namespace cuguard

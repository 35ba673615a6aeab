#include "memory/strided_copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cuguard::detail {
namespace {

struct shared_axis {
  std::size_t extent;
  std::ptrdiff_t to;  // The strides.
  std::ptrdiff_t from;
};

/// The axes that have several elements.
std::vector<layout::axis> long_axes(const layout& side) {
  std::vector<layout::axis> axes;
  std::copy_if(side.axes.begin(), side.axes.end(), std::back_inserter(axes),
               [](const layout::axis& a) { return a.extent != 1; });
  return axes;
}

/// Pairs the axes from the innermost on, and splits one that is longer than its partner.
std::vector<shared_axis> pair_axes(std::vector<layout::axis> to, std::vector<layout::axis> from) {
  std::vector<shared_axis> pairs;
  while (!to.empty() && !from.empty()) {
    const std::size_t extent = std::min(to.back().extent, from.back().extent);
    pairs.push_back({extent, to.back().stride, from.back().stride});
    for (std::vector<layout::axis>* side : {&to, &from}) {
      layout::axis& rest = side->back();
      rest = {rest.extent / extent, rest.stride * static_cast<std::ptrdiff_t>(extent)};
      if (rest.extent == 1) side->pop_back();
    }
  }
  return pairs;
}

/// The layout with its gaps closed, in `storage`. Its axes keep their direction and their order in memory.
layout packed_like(const layout& spread, std::vector<std::byte>& storage) {
  layout packed = spread;
  std::vector<layout::axis*> by_stride;
  for (layout::axis& a : packed.axes) {
    if (a.extent != 1 && a.stride != 0) by_stride.push_back(&a);
  }
  std::sort(by_stride.begin(), by_stride.end(),
            [](const auto* a, const auto* b) { return std::abs(a->stride) < std::abs(b->stride); });
  auto bytes = static_cast<std::ptrdiff_t>(spread.element_bytes);
  std::ptrdiff_t first = 0;
  for (layout::axis* a : by_stride) {
    const auto extent = static_cast<std::ptrdiff_t>(a->extent);
    if (a->stride < 0) first += (extent - 1) * bytes;
    a->stride = a->stride < 0 ? -bytes : bytes;
    bytes *= extent;
  }
  storage.resize(static_cast<std::size_t>(bytes));
  packed.first = storage.data() + first;
  return packed;
}

cudaError_t copy_and_wait(const placed_layout& to, const placed_layout& from, const work_stream& stream) {
  const cudaError_t queued = enqueue_strided_copy(to, from, stream);
  const cudaError_t finished = cudaStreamSynchronize(stream.handle());
  return queued != cudaSuccess ? queued : finished;
}

}  // namespace

cudaError_t enqueue_strided_copy(const placed_layout& to, const placed_layout& from,
                                 const work_stream& stream) {
  if (to.elements.size() == 0) return cudaSuccess;
  std::byte* to_first = to.elements.first;
  std::byte* from_first = from.elements.first;
  std::vector<shared_axis> axes = pair_axes(long_axes(to.elements), long_axes(from.elements));
  for (shared_axis& a : axes) {
    if (a.to == 0 && a.from == 0) a.extent = 1;
    if (a.to >= 0 || a.from >= 0) continue;
    to_first += static_cast<std::ptrdiff_t>(a.extent - 1) * a.to;
    from_first += static_cast<std::ptrdiff_t>(a.extent - 1) * a.from;
    a = {a.extent, -a.to, -a.from};
  }
  std::sort(axes.begin(), axes.end(), [](const auto& a, const auto& b) { return a.to < b.to; });

  // One call covers the axes that are contiguous on both sides, and the longest other that can be its rows.
  auto width = static_cast<std::ptrdiff_t>(to.elements.element_bytes);
  for (shared_axis& a : axes) {
    if (a.to == width && a.from == width) width *= static_cast<std::ptrdiff_t>(std::exchange(a.extent, 1));
  }
  shared_axis rows{1, 0, 0};
  for (shared_axis& a : axes) {
    const auto [least, greatest] = std::minmax(a.to, a.from);
    if (a.extent > rows.extent && least >= width && static_cast<std::size_t>(greatest) <= greatest_pitch)
      std::swap(a, rows);
  }

  std::size_t calls = 1;
  for (const shared_axis& a : axes) calls *= a.extent;
  cudaError_t status = cudaSuccess;
  for (std::size_t call = 0; call < calls && status == cudaSuccess; ++call) {
    copy_side destination{to_first, static_cast<std::size_t>(rows.to), to.device};
    copy_side source{from_first, static_cast<std::size_t>(rows.from), from.device};
    std::size_t rest = call;
    for (const shared_axis& a : axes) {
      const auto index = static_cast<std::ptrdiff_t>(rest % a.extent);
      destination.data += index * a.to;
      source.data += index * a.from;
      rest /= a.extent;
    }
    status = enqueue_copy(destination, source, static_cast<std::size_t>(width), rows.extent, stream);
  }
  return status;
}

cudaError_t upload_rearranged(const placed_layout& to, const std::byte* from, const work_stream& stream) {
  std::vector<std::byte> storage;
  const layout packed = packed_like(to.elements, storage);
  packed.for_each([&](std::byte* element) {
    std::memcpy(element, from, packed.element_bytes);
    from += packed.element_bytes;
  });
  return copy_and_wait(to, {packed, std::nullopt}, stream);
}

cudaError_t download_rearranged(std::byte* to, const placed_layout& from, const work_stream& stream) {
  std::vector<std::byte> storage;
  const layout packed = packed_like(from.elements, storage);
  if (const cudaError_t status = copy_and_wait({packed, std::nullopt}, from, stream)) return status;
  packed.for_each([&](const std::byte* element) {
    std::memcpy(to, element, packed.element_bytes);
    to += packed.element_bytes;
  });
  return cudaSuccess;
}

}  // namespace cuguard::detail

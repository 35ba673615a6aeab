#include "memory/layout.hpp"

#include <algorithm>
#include <cstdlib>

namespace cuguard::detail {
namespace {

std::ptrdiff_t reach(const layout::axis& a) { return static_cast<std::ptrdiff_t>(a.extent - 1) * a.stride; }

/// One slice, and where each slice starts.
struct slicing {
  region slice;
  layout starts;
};

slicing slice(const region& r, std::size_t element_bytes) {
  layout all = layout_of(r, element_bytes);
  slicing found{r, {all.begin(), element_bytes, {}}};
  for (layout::axis& a : all.axes) a.stride = a.extent == 1 ? 0 : std::abs(a.stride);
  std::sort(all.axes.begin(), all.axes.end(),
            [](const auto& a, const auto& b) { return a.stride < b.stride; });

  // An axis that leaves no gaps widens the run, and one that continues the axis before it lengthens that.
  auto width = static_cast<std::ptrdiff_t>(element_bytes);
  std::vector<layout::axis>& outer = found.starts.axes;
  for (const layout::axis& a : all.axes) {
    if (a.stride <= width) {
      width += reach(a);
    } else if (!outer.empty() && a.stride - outer.back().stride == reach(outer.back())) {
      outer.back().extent *= a.extent;
    } else {
      outer.push_back(a);
    }
  }
  found.slice = {
      found.starts.first, static_cast<std::size_t>(width) / element_bytes, 1, 0, r.on_device, r.id};

  const auto as_rows = [](const layout::axis& a) {
    return static_cast<std::size_t>(a.stride) <= greatest_pitch ? a.extent : 0;
  };
  const auto longest = std::max_element(
      outer.begin(), outer.end(), [&](const auto& a, const auto& b) { return as_rows(a) < as_rows(b); });
  if (longest != outer.end() && as_rows(*longest) != 0) {
    found.slice.rows = longest->extent;
    found.slice.pitch = static_cast<std::size_t>(longest->stride);
    outer.erase(longest);
  }
  return found;
}

}  // namespace

std::size_t layout::size() const {
  std::size_t n = 1;
  for (const axis& a : axes) n *= a.extent;
  return n;
}

std::byte* layout::begin() const {
  std::ptrdiff_t offset = 0;
  for (const axis& a : axes) offset += std::min<std::ptrdiff_t>(reach(a), 0);
  return first + offset;
}

std::byte* layout::end() const {
  std::ptrdiff_t offset = 0;
  for (const axis& a : axes) offset += std::max<std::ptrdiff_t>(reach(a), 0);
  return first + offset + element_bytes;
}

layout layout_of(const region& r, std::size_t element_bytes) {
  if (!r.is_strided()) {
    return {r.data,
            element_bytes,
            {{r.rows, static_cast<std::ptrdiff_t>(r.pitch)},
             {r.cols, static_cast<std::ptrdiff_t>(element_bytes)}}};
  }
  layout all{r.data, element_bytes, {}};
  for (std::size_t a = 0; a < r.axes.rank; ++a) all.axes.push_back({r.axes.extents[a], r.axes.strides[a]});
  return all;
}

std::vector<region> slices_of(const region& r, std::size_t element_bytes) {
  if (r.size() == 0) return {};
  if (!r.is_strided()) return {r};
  slicing found = slice(r, element_bytes);
  std::vector<region> slices;
  slices.reserve(found.starts.size());
  found.starts.for_each([&](std::byte* start) { slices.emplace_back(found.slice).data = start; });
  return slices;
}

region some_slice_of(const region& r, std::size_t element_bytes) {
  return r.is_strided() && r.size() != 0 ? slice(r, element_bytes).slice : r;
}

byte_rows bytes_in(const region& slice, std::size_t element_bytes) {
  const std::uintptr_t begin = address_of(slice.data);
  return {begin, begin + slice.extent_in_bytes(element_bytes), slice.cols * element_bytes, slice.pitch};
}

bool overlap(const region& a, std::size_t a_element_bytes, const region& b, std::size_t b_element_bytes) {
  if (a.data == nullptr || a.size() == 0 || b.size() == 0) return false;
  if (!a.is_strided() && !b.is_strided())
    return intersect(bytes_in(a, a_element_bytes), bytes_in(b, b_element_bytes));

  const layout all_a = layout_of(a, a_element_bytes);
  const layout all_b = layout_of(b, b_element_bytes);
  if (all_a.end() <= all_b.begin() || all_b.end() <= all_a.begin()) return false;
  const std::vector<region> others = slices_of(b, b_element_bytes);
  for (const region& one : slices_of(a, a_element_bytes)) {
    for (const region& other : others) {
      if (intersect(bytes_in(one, a_element_bytes), bytes_in(other, b_element_bytes))) return true;
    }
  }
  return false;
}

}  // namespace cuguard::detail

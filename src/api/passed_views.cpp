#include "api/passed_views.hpp"

#include "checks/unwritten.hpp"

#include <algorithm>
#include <cstring>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

namespace cuguard::detail {
namespace {

bool starts_view(const void* object, std::size_t offset) {
  constexpr std::uint64_t magic = view_header::expected_magic;
  return std::memcmp(static_cast<const std::byte*>(object) + offset, &magic, sizeof magic) == 0;
}

}  // namespace

std::size_t passed_views::room_for(const argument& a) {
  constexpr std::size_t alignment = alignof(std::max_align_t);
  return a.size < sizeof(image) ? 0 : (a.size + alignment - 1) / alignment * alignment;
}

passed_views::passed_views(const argument* arguments, void** values, std::size_t count)
    : begin_(arguments), end_(arguments + count) {
  std::size_t total = 0;
  for (const argument* a = begin_; a != end_; ++a) total += room_for(*a);
  copies_.resize(total);
  views_.reserve(total / sizeof(image));

  std::size_t start = 0;
  for (std::size_t i = 0; i < count; start += room_for(arguments[i++])) {
    const argument& a = arguments[i];
    if (room_for(a) == 0) continue;
    values[i] = std::memcpy(&copies_[start], a.value, a.size);
    (void)VALGRIND_MAKE_MEM_DEFINED(values[i], a.size);  // The search below reads padding too.
    for (std::size_t at = start; at + sizeof(image) <= start + a.size; at += alignof(image)) {
      if (!starts_view(copies_.data(), at)) continue;
      image view{};
      std::memcpy(&view, &copies_[at], sizeof view);
      const bool nested = a.role == argument::opaque;
      if (nested ? a.view_pattern != nullptr && starts_view(a.view_pattern, at - start) : at == start) {
        views_.push_back({at, nested, view});
      } else {
        lookalikes_.push_back(view);
      }
    }
  }
}

bool passed_views::may_hide_others() const {
  return std::any_of(begin_, end_, [](const argument& a) {
    return (a.role == argument::opaque ? a.size : a.element_bytes) >= sizeof(image);
  });
}

bool passed_views::may_reach_memory() const {
  return std::any_of(begin_, end_,
                     [](const argument& a) { return a.role != argument::opaque || a.size > sizeof(void*); });
}

/// Whether the kernel has somewhere to store a view. A later kernel must not find that one marked as trusted,
/// since its memory may be gone by then.
bool passed_views::may_be_stored() const {
  const auto has_room = [](const image& view) {
    return view.writable() && view.element_bytes() >= sizeof(image);
  };
  return std::any_of(begin_, end_,
                     [](const argument& a) { return a.writable && a.element_bytes >= sizeof(image); }) ||
         std::any_of(views_.begin(), views_.end(),
                     [&](const found_view& found) { return has_room(found.view); }) ||
         std::any_of(lookalikes_.begin(), lookalikes_.end(), has_room);
}

void passed_views::mark_trusted() {
  if (may_be_stored()) return;
  for (found_view& found : views_) {
    view_header& header = found.view.header;
    if (header.has_history != 0 && is_live_and_written(header.from.id)) header.has_history = 0;
  }
}

std::vector<use> passed_views::uses() const {
  std::vector<use> all;
  all.reserve(static_cast<std::size_t>(end_ - begin_) + views_.size());
  for (const argument* a = begin_; a != end_; ++a) {
    const auto position = static_cast<std::size_t>(a - begin_) + 1;
    if (a->role != argument::opaque)
      all.push_back({a->source, a->element_bytes, a->writable, false, a->restricted ? position : 0});
  }
  const auto add = [&](const image& view, bool doubtful) {
    // Pointers into one buffer all have its bounds, however far apart their kernels work.
    std::size_t size = doubtful || view.pointer_like() ? 0 : view.size;
    if (view.has_gaps()) size = std::min<std::size_t>(size, 1);  // Only its first element is known.
    all.push_back({{view.base, size, 1, 0, true, view.header.from.id},
                   view.element_bytes(),
                   !doubtful && view.writable(),
                   doubtful});
  };
  for (const found_view& found : views_) {
    if (found.nested) add(found.view, false);
  }
  for (const image& view : lookalikes_) add(view, true);
  return all;
}

void passed_views::stamp(std::uint32_t launch) {
  for (found_view& found : views_) {
    found.view.header.provenance = launch;
    std::memcpy(&copies_[found.offset], &found.view.header, sizeof(view_header));
  }
}

}  // namespace cuguard::detail

#include "passed_views.hpp"

#include "written.hpp"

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

/// Whether the kernel has somewhere to store a view for a later one, to which this launch's word is no good.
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

void passed_views::vouch(const call_site& call) {
  if (may_be_stored()) return;
  for (found_view& found : views_) {
    view_header& header = found.view.header;
    if (header.from.state != nullptr && is_live_and_written(header.from.id, call)) {
      header.trusted = view_header::trust(found.view.size);
    }
  }
}

void passed_views::declare_uses(operation& run) const {
  for (const argument* a = begin_; a != end_; ++a) run.uses(a->source, a->element_bytes, a->writable);
  for (const auto& [offset, nested, view] : views_) {
    // Pointers into one buffer all have its bounds, however far apart their kernels work.
    const std::size_t bytes = view.pointer_like() ? 0 : view.size * view.element_bytes();
    if (nested) run.uses(view.header.from.id, view.base, bytes, view.writable());
  }
  for (const image& view : lookalikes_) run.may_use(view.header.from.id);
}

void passed_views::stamp(const launch_facts& launch) {
  for (const argument* a = begin_; a != end_; ++a) {
    if (a->role == argument::exposed && a->writable) note_writer(a->source.id, launch);
  }
  for (found_view& found : views_) {
    if (found.view.writable() && found.view.header.trusted == 0)
      note_writer(found.view.header.from.id, launch);
    found.view.header.provenance = launch.number;
    std::memcpy(&copies_[found.offset], &found.view.header, sizeof(view_header));
  }
}

}  // namespace cuguard::detail

#include "stamp.hpp"

#include <cstring>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

namespace cuguard::detail {
namespace {

std::size_t room_for(const argument& a) {
  constexpr std::size_t alignment = alignof(std::max_align_t);
  return a.size < sizeof(view_image) ? 0 : (a.size + alignment - 1) / alignment * alignment;
}

}  // namespace

stamped_arguments::stamped_arguments(const argument* arguments, void** values, std::size_t count) {
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) total += room_for(arguments[i]);
  copies_.resize(total);
  views_.reserve(total / sizeof(view_image));

  std::size_t start = 0;
  for (std::size_t i = 0; i < count; start += room_for(arguments[i++])) {
    const argument& a = arguments[i];
    if (room_for(a) == 0) continue;
    values[i] = std::memcpy(&copies_[start], a.value, a.size);
    (void)VALGRIND_MAKE_MEM_DEFINED(values[i], a.size);  // The search below reads padding too.
    for (std::size_t at = start; at + sizeof(view_image) <= start + a.size; at += alignof(view_image)) {
      if (std::memcmp(&copies_[at], &view_header::expected_magic, sizeof view_header::expected_magic) != 0)
        continue;
      std::memcpy(&views_.emplace_back(found_view{i, at, {}}).image, &copies_[at], sizeof(view_image));
    }
  }
}

void stamped_arguments::stamp(std::uint32_t launch) {
  for (const found_view& view : views_) {
    view_header header = view.image.header;
    header.launch = launch;
    if (view.vouched) header.trusted = view_header::trust(view.image.size);
    std::memcpy(&copies_[view.offset], &header, sizeof header);
  }
}

}  // namespace cuguard::detail

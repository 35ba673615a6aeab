#include "checks/poison.hpp"

#include "memory/fill.hpp"

#include <cuguard/detail/region.hpp>

#include <algorithm>

namespace cuguard::detail {
namespace {

/// Poisoning commits managed memory, which a program may have asked for far more of than it will touch.
constexpr std::size_t most_poisoned_managed = std::size_t{1} << 30;

void set_fresh(const record& entry, std::byte* to, std::uint32_t pattern, std::size_t bytes) {
  if (bytes == 0) return;
  const calling_for library(emulator::author::poison);
  const std::size_t unit = pattern == poison ? word_bytes : 1;
  check_cuda(entry.info.is_stream_ordered()
                 ? enqueue_fill({to, bytes / unit}, bytes_of(&pattern), unit, work_stream(entry.on.get()))
                 : entry.home->set_now(to, pattern, bytes));
}

}  // namespace

void fill_with_poison(const record& entry, std::size_t offset) {
  const buffer_info& info = entry.info;
  if (info.is_on_host()) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(info.data), words_in(info.bytes()), poison);
    return;
  }
  if ((info.is_shared_with_host() && info.bytes() > most_poisoned_managed) ||
      address_of(info.data) % word_bytes != 0)
    return;

  // A borrowed record starts at a whole word, also if its view does not. Only the library's own allocations
  // end at one.
  const bool starts_early = info.borrowed && info.pitch != info.cols * info.type.bytes;
  const bool is_padded = !info.borrowed && !entry.adopted && entry.resource == nullptr;
  const std::size_t first = starts_early ? 1 : words_in(offset);
  const std::size_t end = is_padded ? words_in(info.bytes_in_use())
                                    : std::min(words_in(info.bytes_in_use()), info.bytes() / word_bytes);
  if (first < end) set_fresh(entry, info.data + first * word_bytes, poison, (end - first) * word_bytes);
}

void set_marks(const record& entry, std::byte* first, std::size_t n, bool written) {
  set_fresh(entry, first, written ? 0x01010101 : 0, n);
}

marker_ptr mark_end_of_poisoning(const record& entry) {
  if (!entry.info.is_stream_ordered()) return nullptr;
  marker_ptr end = marker::place(*entry.home, entry.on.get());
  if (end == nullptr) check_cuda(cudaStreamSynchronize(entry.on.get()));
  return end;
}

}  // namespace cuguard::detail

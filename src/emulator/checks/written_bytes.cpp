#include "checks/written_bytes.hpp"

#include <cstring>

namespace cuguard::detail::emulator {

std::size_t written_bytes::next_unwritten(std::size_t offset, std::size_t end) const noexcept {
  if (are_all()) return end;
  while (offset < end && has(offset)) offset += offset % 8 == 0 && bits_[offset / 8] == 0xFF ? 8U : 1U;
  return offset < end ? offset : end;
}

void written_bytes::set(std::size_t offset, std::size_t count, bool is_written) {
  if (are_all()) return;
  if (is_written && count == size_) {
    bits_ = {};
    return;
  }
  const auto set_one = [&](std::size_t at) {
    const unsigned bit = 1U << at % 8;
    bits_[at / 8] = static_cast<std::uint8_t>(is_written ? bits_[at / 8] | bit : bits_[at / 8] & ~bit);
  };
  std::size_t end = offset + count;
  for (; offset < end && offset % 8 != 0; ++offset) set_one(offset);
  while (offset < end && end % 8 != 0) set_one(--end);
  std::memset(&bits_[offset / 8], is_written ? 0xFF : 0, (end - offset) / 8);
}

void written_bytes::forget(std::size_t offset, std::size_t count) {
  if (size_ == 0) return;  // Its writes are not all seen.
  if (are_all()) {
    bits_ = zeroed_array<std::uint8_t>(size_ / 8 + 1);
    std::memset(&bits_[0], 0xFF, size_ / 8 + 1);
  }
  set(offset, count, false);
}

void written_bytes::copy(std::size_t offset, const written_bytes& source, std::size_t source_offset,
                         std::size_t count) {
  const std::size_t end = source_offset + count;
  if (&source == this || source.next_unwritten(source_offset, end) == end) return set(offset, count, true);
  if (are_all()) return;
  if (source.widest_store_ > widest_store_) widest_store_ = source.widest_store_;
  std::size_t done = 0;
  if (offset % 8 == 0 && source_offset % 8 == 0) {
    done = count / 8 * 8;
    std::memcpy(&bits_[offset / 8], &source.bits_[source_offset / 8], count / 8);
  }
  for (; done < count; ++done) set(offset + done, 1, source.has(source_offset + done));
}

// Padding follows a member, and ends where the widest member could start.
bool written_bytes::looks_like_narrow_padding(std::size_t offset) const noexcept {
  for (std::size_t at = offset / widest_store_ * widest_store_; at < offset; ++at) {
    if (has(at)) return true;
  }
  return false;
}

bool written_bytes::looks_like_padding(std::size_t offset) const noexcept {
  constexpr std::size_t last_word = widest_alignment - 4;
  const std::size_t word = offset / 4 * 4;
  const auto has_gap_at = [&](std::size_t at) { return at < size_ && !has(at) && has(at - 1); };
  return looks_like_narrow_padding(offset) ||
         (word % widest_alignment == last_word && has_gap_at(word) &&
          (has_gap_at(word + widest_alignment) || has_gap_at(word - widest_alignment)));
}

}  // namespace cuguard::detail::emulator

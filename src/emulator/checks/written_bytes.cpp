#include "checks/written_bytes.hpp"

#include <cstring>

namespace cuguard::detail::emulator {

namespace {

constexpr std::size_t widest_alignment = 16;

}  // namespace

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

std::pair<std::size_t, std::size_t> written_bytes::gap_around(std::size_t offset) const noexcept {
  std::size_t begin = offset;
  std::size_t end = offset + 1;
  while (begin % widest_alignment != 0 && !has(begin - 1)) --begin;
  while (end % widest_alignment != 0 && end < size_ && !has(end)) ++end;
  return {begin, begin % widest_alignment == 0 ? widest_alignment : end - begin};
}

bool written_bytes::looks_like_padding(std::size_t offset) const noexcept {
  const auto [begin, length] = gap_around(offset);
  if (length < widest_store_) return true;
  const auto has_gap_at = [&](std::size_t at) { return at < size_ && !has(at) && has(at - 1); };
  return length <= 4 && (begin + length) % widest_alignment == 0 &&
         (has_gap_at(begin + widest_alignment) || has_gap_at(begin - widest_alignment));
}

}  // namespace cuguard::detail::emulator

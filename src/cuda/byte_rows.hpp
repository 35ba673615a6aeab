// The addresses that a two-dimensional call of the runtime touches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace cuguard::detail {

/// Runs of `width` bytes that start `pitch` apart, from `begin` to `end`. With a pitch of 0, all those bytes.
struct byte_rows {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  std::size_t width = 0;
  std::size_t pitch = 0;

  bool has_gaps() const { return pitch > width; }

  /// The start of the first row that ends after `address`, if the rows went on for ever.
  std::uintptr_t first_row_after(std::uintptr_t address) const {
    return address < begin + width ? begin : begin + ((address - begin - width) / pitch + 1) * pitch;
  }

  /// Whether it holds any byte from `from` to `to`.
  bool touches(std::uintptr_t from, std::uintptr_t to) const {
    from = std::max(from, begin);
    to = std::min(to, end);
    return from < to && (!has_gaps() || first_row_after(from) < to);
  }

  /// Whether it holds all of the other's bytes. Where that is hard to tell, it says no.
  bool covers(const byte_rows& other) const {
    return begin <= other.begin && other.end <= end &&
           (!has_gaps() || (pitch == other.pitch && (other.begin - begin) % pitch + other.width <= width));
  }
};

/// Whether the two share a byte. Two columns of one matrix do not.
inline bool intersect(const byte_rows& a, const byte_rows& b) {
  if (!a.has_gaps()) return b.touches(a.begin, a.end);
  if (!b.has_gaps()) return a.touches(b.begin, b.end);
  // After one common multiple of the pitches, the rows of `a` meet those of `b` as they did before.
  std::size_t left = b.pitch / std::gcd(a.pitch, b.pitch) + 1;
  for (std::uintptr_t row = a.first_row_after(b.begin); left > 0 && row < std::min(a.end, b.end);
       row += a.pitch, --left) {
    if (b.touches(row, row + a.width)) return true;
  }
  return false;
}

}  // namespace cuguard::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include "checks/zeroed_array.hpp"

namespace cuguard::detail::emulator {

/// Which bytes of an allocation have been written.
class written_bytes {
 public:
  /// All count as written.
  written_bytes() = default;
  /// None of `size` bytes does.
  explicit written_bytes(std::size_t size) : bits_(size / 8 + 1), size_(size) {}

  bool are_all() const noexcept { return !bits_; }
  bool has(std::size_t offset) const noexcept {
    return are_all() || (bits_[offset / 8] >> offset % 8 & 1) != 0;
  }
  /// The first byte from `offset` on that is not written, or `end`.
  std::size_t next_unwritten(std::size_t offset, std::size_t end) const noexcept;

  void set(std::size_t offset, std::size_t count, bool is_written);
  /// For memory that is handed out again without a free.
  void forget(std::size_t offset, std::size_t count);
  void copy(std::size_t offset, const written_bytes& source, std::size_t source_offset, std::size_t count);

  /// `set` for a kernel's store.
  void note_store(std::size_t offset, std::size_t count) {
    if (are_all()) return;
    if (count > widest_store_ && count <= widest_alignment && (count & (count - 1)) == 0)
      widest_store_ = count;
    if (offset % 8 + count > 8) return set(offset, count, true);
    bits_[offset / 8] |= static_cast<std::uint8_t>(((1U << count) - 1) << offset % 8);
  }

  /// Whether the unwritten byte at `offset` may well be padding, in a struct whose members were stored one by
  /// one.
  bool looks_like_narrow_padding(std::size_t offset) const noexcept;
  /// The same, or the end of a struct that asks for more alignment than its members need.
  bool looks_like_padding(std::size_t offset) const noexcept;

 private:
  static constexpr std::size_t widest_alignment = 16;

  zeroed_array<std::uint8_t> bits_;
  std::size_t size_ = 0;
  std::size_t widest_store_ = 1;
};

}  // namespace cuguard::detail::emulator

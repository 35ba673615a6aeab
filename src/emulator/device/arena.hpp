#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

namespace cuguard::detail::emulator {

/// The address range that holds all device memory, inaccessible except while the device works.
///
/// Changing the protection of all of it would make a launch cost more the more is allocated. So granules are
/// opened as they are touched, and only those are closed again.
class arena {
 public:
  /// Reserves `bytes` of address space, or as much of that as the host grants.
  explicit arena(std::size_t bytes);
  arena(const arena&) = delete;
  arena& operator=(const arena&) = delete;

  /// The room that an allocation of `bytes` takes.
  static std::size_t footprint(std::size_t bytes) noexcept;

  /// Returns null if there is no room. AddressSanitizer reports accesses around the bytes, and after
  /// `release`.
  void* allocate(std::size_t bytes);
  void release(void* address, std::size_t bytes);

  bool contains(const void* address) const noexcept { return offset_of(address) < size_; }

  /// Makes a range accessible until `close`. Does nothing for addresses outside the arena.
  void open(const void* address, std::size_t bytes) noexcept;
  void open_all() noexcept { open(base_, high_water_); }
  /// Opens the granule that a kernel faulted on. Returns false if that would not cure the fault.
  bool open_after_fault(const void* address) noexcept;
  void close() noexcept;

 private:
  std::size_t offset_of(const void* address) const noexcept;
  void add_gap(std::size_t offset, std::size_t bytes);
  void remove_gap(std::size_t offset, std::size_t bytes);

  std::byte* base_ = nullptr;
  std::size_t size_;
  std::size_t high_water_ = 0;
  std::map<std::size_t, std::size_t> gaps_by_offset_;
  std::set<std::pair<std::size_t, std::size_t>> gaps_by_size_;
  std::vector<bool> is_open_;
  std::vector<std::size_t> open_granules_;
};

}  // namespace cuguard::detail::emulator

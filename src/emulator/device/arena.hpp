#pragma once

#include <cstddef>
#include <deque>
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
  enum class layout {
    dense,
    /// Allocations lie far apart, and an address is not soon used again, so that it tells which one was
    /// meant.
    sparse
  };
  enum class host_access { denied, allowed };

  /// Reserves `bytes` of address space, or as much of that as the host grants.
  arena(std::size_t bytes, layout spacing, host_access host);
  arena(const arena&) = delete;
  arena& operator=(const arena&) = delete;

  /// How many frees a sparse arena lets pass before it uses an address again.
  static constexpr std::size_t quarantined_slots = 1024;

  bool is_sparse() const noexcept { return spacing_ == layout::sparse; }

  /// The room that an allocation of `bytes` takes.
  static std::size_t footprint(std::size_t bytes) noexcept;

  /// Returns null if there is no room. AddressSanitizer reports accesses around the bytes, and after
  /// `release`.
  void* allocate(std::size_t bytes);
  void release(void* address, std::size_t bytes);

  bool contains(const void* address) const noexcept { return offset_of(address) < size_; }

  /// Makes a range accessible until `close`. Does nothing for addresses outside the arena.
  void open(const void* address, std::size_t bytes) noexcept;
  void open_all() noexcept;
  /// Opens the granule that a kernel faulted on. Returns false if that would not cure the fault.
  bool open_after_fault(const void* address) noexcept;
  void close() noexcept;

 private:
  std::size_t offset_of(const void* address) const noexcept;
  std::size_t next_margin() const noexcept;
  void free_slot(std::size_t begin, std::size_t end);
  void add_gap(std::size_t offset, std::size_t bytes);
  void remove_gap(std::size_t offset, std::size_t bytes);

  std::byte* base_ = nullptr;
  std::size_t size_;
  layout spacing_;
  struct slot {
    std::size_t bytes;
    std::size_t margin;
  };
  /// By the offset of the allocation.
  std::map<std::size_t, slot> slots_;
  /// The begin and end of slots that are held back, oldest first.
  std::deque<std::pair<std::size_t, std::size_t>> quarantine_;
  std::size_t high_water_ = 0;
  std::map<std::size_t, std::size_t> gaps_by_offset_;
  std::set<std::pair<std::size_t, std::size_t>> gaps_by_size_;
  std::vector<bool> is_open_;
  std::vector<std::size_t> open_granules_;
};

}  // namespace cuguard::detail::emulator

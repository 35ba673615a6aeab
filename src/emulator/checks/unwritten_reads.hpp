// Reads of memory that nothing wrote, by kernels and by copies to the host.
#pragma once

#include <cstring>

#include "checks/address_map.hpp"
#include "checks/launch_facts.hpp"

namespace cuguard::detail::emulator {

class unwritten_read_check {
 public:
  [[gnu::always_inline]] static bool may_be_unwritten(const used_range& range,
                                                      std::uintptr_t address) noexcept {
    return range.allocation ? !range.allocation->written.has(address - range.begin)
                            : range.is_poisoned && is_poison(address);
  }

  void note_read(const used_range& range, std::uintptr_t address, std::size_t bytes, const access& made) {
    if (may_be_unwritten(range, address)) examine(range, address, bytes, made);
  }

  /// For a store to global memory that has been made.
  void note_result(std::uintptr_t address, std::size_t bytes) noexcept {
    if (has_read_shared_ && !has_stored_garbage_) has_stored_garbage_ = holds_garbage(address, bytes);
  }

  /// Reading unwritten shared memory is common and mostly harmless, so it is reported only if it shows.
  void report(const launch_facts& launch, bool has_faulted) const;

  /// Whether the word that holds the address is as a new block finds it.
  static bool is_poison(std::uintptr_t address) noexcept {
    return std::memcmp(reinterpret_cast<const void*>(address / 4 * 4), &shared_poison, 4) == 0;
  }

 private:
  struct read {
    culprits threads;
    const used_range* range;
    std::size_t offset;
    std::size_t bytes;
  };

  void examine(const used_range& range, std::uintptr_t address, std::size_t bytes, const access& made);
  static bool holds_garbage(std::uintptr_t address, std::size_t bytes) noexcept;

  std::map<call_path, read> by_site_;
  bool has_read_shared_ = false;
  bool has_stored_garbage_ = false;
};

/// Rows of bytes, as a copy reads them.
struct copied_rows {
  std::uintptr_t first;
  std::size_t pitch;
  std::size_t width;
  std::size_t height;
};

/// Warns if a copy to the host has read bytes of `source` that nothing wrote.
void check_download(const region& source, const copied_rows& rows, const host_place& copied);

}  // namespace cuguard::detail::emulator

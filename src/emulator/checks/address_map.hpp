// What lies at the addresses that one launch uses.
#pragma once

#include <functional>

#include "checks/history.hpp"
#include "checks/regions.hpp"
#include "device/spin_watch.hpp"

namespace cuguard::detail::emulator {

enum class range_kind {
  global,
  variable,
  shared,
  /// What a kernel has allocated. Only its bounds are checked, since nothing says when it is freed.
  heap,
  /// A kernel may use it, and nothing is checked: constants and arguments.
  unchecked
};

/// One allocation or variable, for the length of a launch.
struct used_range {
  std::uintptr_t begin;
  std::size_t bytes;
  range_kind kind;
  /// Null unless it is global.
  std::shared_ptr<region> allocation = {};
  /// Of a static shared array.
  const char* name = nullptr;
  /// False for a shared variable of a file that is not watched.
  bool is_poisoned = false;
  /// Null for the heap, and if it is unchecked. For shared memory, that of the running block.
  std::unique_ptr<memory_history> history = {};

  bool holds(std::uintptr_t address, std::size_t count) const noexcept {
    return address - begin < bytes && count <= bytes - (address - begin);
  }

  /// `the shared array "tile"`.
  std::string title() const;
  void add_life(finding& about) const;
};

/// What an address is, or was meant to be.
struct located {
  /// Null if the address is no memory of the device's, nor near any.
  used_range* range = nullptr;
  /// Whether a stray access there would do no harm.
  bool is_harmless = false;
};

/// What the runtime knows of memory beyond the `region_table`.
struct machine_memory {
  std::function<std::vector<memory_range>()> list_variables;
  /// Whether the address is in a sparse arena.
  std::function<bool(const void*)> is_reserved;
};

/// A kernel has called `malloc` or `new`.
void note_device_heap(std::uintptr_t address, std::size_t bytes);

class address_map {
 public:
  address_map(const kernel_call& call, machine_memory memory) : call_(call), memory_(std::move(memory)) {}

  /// `last_used` is the range that the same instruction used before, if any.
  located locate(std::uintptr_t address, used_range* last_used);
  void allow_host_memory() noexcept { allows_host_ = true; }

  /// Leaves the shared memory that the launch has used as a new block should find it.
  void poison_shared_memory() const noexcept;
  std::map<std::uintptr_t, used_range>& ranges() noexcept { return ranges_; }

 private:
  used_range& add(std::uintptr_t begin, std::size_t bytes, range_kind kind);
  located unchecked(std::uintptr_t begin, std::size_t bytes, range_kind kind = range_kind::unchecked);
  used_range& add(const std::shared_ptr<region>& allocation);
  located locate_in_arena(std::uintptr_t address, used_range* last_used);
  located locate_static(std::uintptr_t address, used_range* last_used);
  used_range* nearest_variable(std::uintptr_t address, std::size_t reach);

  const kernel_call& call_;
  machine_memory memory_;
  std::optional<std::vector<memory_range>> variables_;
  std::map<std::uintptr_t, used_range> ranges_;
  std::map<std::uintptr_t, used_range> unchecked_;
  std::vector<const used_range*> poisoned_;
  bool allows_host_ = false;
};

}  // namespace cuguard::detail::emulator

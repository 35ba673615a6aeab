// What the checks remember of allocations. The caller holds the machine's lock.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "checks/findings.hpp"
#include "checks/written_bytes.hpp"

namespace cuguard::detail::emulator {

/// On whose behalf this thread calls the runtime, and from where.
caller& current_caller() noexcept;
host_place place_of_caller();

/// An allocation, from when it is made until some time after its memory has gone.
struct region {
  std::uintptr_t begin;
  std::size_t bytes;
  /// Whether nothing else lies near it.
  bool has_margins;
  host_place allocated;
  written_bytes written;
  std::optional<host_place> freed = {};
  bool is_gone = false;
  /// What the library calls it.
  std::string name = {};

  /// `an allocation of 4000 bytes`.
  std::string title() const;
  void add_life(finding& about) const;
};

class region_table {
 public:
  static region_table& instance();

  void add(region made);
  /// The program has asked to free it, which may take effect later.
  void note_free(const void* address);
  void note_gone(const void* address);
  /// For work that may have written anywhere unseen.
  void count_all_as_written();

  /// The one that holds `address`, gone or not; or null.
  std::shared_ptr<region> find(std::uintptr_t address) const;
  std::shared_ptr<region> find(const void* address) const {
    return find(reinterpret_cast<std::uintptr_t>(address));
  }
  std::shared_ptr<region> nearest(std::uintptr_t address) const;

 private:
  std::map<std::uintptr_t, std::shared_ptr<region>> regions_;
  std::deque<std::shared_ptr<region>> gone_;
  bool has_unwritten_ = false;
};

}  // namespace cuguard::detail::emulator

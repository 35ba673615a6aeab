// Accesses that miss their memory. All are faults.
#pragma once

#include <tuple>

#include "checks/address_map.hpp"
#include "checks/launch_facts.hpp"

namespace cuguard::detail::emulator {

class stray_check {
 public:
  /// `meant` is the range that the address is nearest to, if any.
  void note_access(const access& made, std::uintptr_t address, std::size_t bytes, const used_range* meant);
  void note_misaligned(const access& made, std::uintptr_t address, std::size_t alignment,
                       const used_range* within);
  void note_element(const access& made, const char* array, std::ptrdiff_t element, std::size_t elements);

  bool is_empty() const noexcept { return strays_.empty(); }
  /// The places of all that were noted.
  std::vector<access> places() const;
  /// One finding, about the first, which lists the other lines.
  void report(const launch_facts& launch) const;

 private:
  struct stray {
    culprits threads;
    finding described;
    const used_range* meant;
    /// What `described.index` counts, in the plural; null if there is no such number.
    const char* unit;
    std::ptrdiff_t lowest;
    std::ptrdiff_t highest;
  };

  template <class Describe>
  void note(const access& made, const used_range* meant, const char* unit, std::ptrdiff_t position,
            Describe describe);
  static std::string tally(const stray& each);

  std::vector<stray> strays_;
  std::map<std::tuple<call_path, const used_range*, const char*>, std::size_t> positions_;
};

}  // namespace cuguard::detail::emulator

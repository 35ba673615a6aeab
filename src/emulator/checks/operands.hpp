// Indices beyond an axis, and shifts beyond the width. A card goes on from both, so they are warnings.
#pragma once

#include <map>

#include "checks/launch_facts.hpp"

namespace cuguard::detail::emulator {

class operand_check {
 public:
  /// `array` is a name or a type, in quotes.
  void note_index(const access& made, const char* array, std::ptrdiff_t index, std::size_t extent);
  void note_shift(const access& made, std::ptrdiff_t count, unsigned width);

  /// Leaves out the lines of `faults`, where the index has left its object altogether.
  void report(const launch_facts& launch, const std::vector<access>& faults) const;

 private:
  template <class Describe>
  void note(const access& made, Describe describe);

  std::map<call_path, std::pair<culprits, finding>> by_site_;
};

}  // namespace cuguard::detail::emulator

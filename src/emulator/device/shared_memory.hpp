#pragma once

#include <cstddef>
#include <vector>

namespace cuguard::detail::emulator {

/// All blocks use the same addresses for shared memory, so one that is suspended keeps a copy of it.
class shared_memory_copy {
 public:
  void save(std::size_t dynamic_bytes);
  void restore() const noexcept;

  /// Visits the address and size of each part of the copy.
  template <class Visit>
  void for_each_saved_range(Visit visit) const {
    visit(dynamic_.data(), dynamic_.size());
    visit(variables_.data(), variables_.size());
  }

 private:
  std::vector<std::byte> dynamic_;
  std::vector<std::byte> variables_;
};

}  // namespace cuguard::detail::emulator

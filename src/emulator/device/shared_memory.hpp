#pragma once

#include <cstddef>
#include <vector>

namespace cuguard::detail::emulator {

/// All blocks use the same addresses for shared memory, so one that is suspended keeps a copy of it.
class shared_memory_copy {
 public:
  void save(std::size_t dynamic_bytes);
  void restore() const noexcept;

 private:
  std::vector<std::byte> dynamic_;
  std::vector<std::byte> variables_;
};

}  // namespace cuguard::detail::emulator

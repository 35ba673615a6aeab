#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace cuguard::detail::emulator {

struct shared_variable {
  std::byte* address;
  std::size_t bytes;
  /// Null unless it has a margin on each side.
  const char* name;
};

/// The static shared variable that holds `address`, or in whose margin that lies.
std::optional<shared_variable> find_shared_variable(const void* address);
/// Whether `address` is in dynamic shared memory or its margins, however little the launch has asked for.
bool is_near_dynamic_shared(const void* address) noexcept;

/// What shared memory holds when a checked block starts: a NaN in each floating-point type.
inline constexpr std::uint32_t shared_poison = 0xFFFAFFC5;
/// Rounds up to whole words, which a margin leaves room for.
void poison_shared(void* address, std::size_t bytes) noexcept;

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

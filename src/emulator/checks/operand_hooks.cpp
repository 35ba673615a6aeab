// What `-fsanitize=bounds,shift-exponent,alignment` calls. g++ and clang++ lay the arguments out alike.
#include "checks/hooks.hpp"

namespace cuguard::detail::emulator {

struct checked_line {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

/// The type's name follows it.
struct checked_type {
  std::uint16_t kind;
  /// For an integer: twice the logarithm of its width, and 1 more if it is signed.
  std::uint16_t info;

  unsigned width() const noexcept { return 1U << (info >> 1); }
  const char* name() const noexcept { return reinterpret_cast<const char*>(this + 1); }

  std::ptrdiff_t value_of(std::uintptr_t operand) const noexcept {
    constexpr unsigned register_width = 64;
    if (width() > register_width) return *reinterpret_cast<const std::ptrdiff_t*>(operand);
    const unsigned unused = (info & 1) != 0 ? register_width - width() : 0;
    return static_cast<std::ptrdiff_t>(operand << unused) >> unused;
  }
};

struct checked_operands {
  checked_line at;
  const checked_type* left;
  const checked_type* right;
};

struct checked_pointer {
  checked_line at;
  const checked_type* type;
  std::uint8_t alignment_logarithm;
};

extern "C" {

void cuguard_hook_out_of_bounds(const checked_operands* operands, std::uintptr_t index) noexcept {
  if (!running_watch()) return;
  const char* const type = operands->left->name();
  const char* const bracket = std::strchr(type, '[');
  const std::size_t extent = bracket ? std::strtoul(bracket + 1, nullptr, 10) : 0;
  // A last member of one element or none stands for as many as were allocated.
  if (extent > 1)
    tell_watch(&launch_watch::stray_axis, type, operands->right->value_of(index), extent, CUGUARD_CALLER);
}

void cuguard_hook_shift_out_of_bounds(const checked_operands* operands, std::uintptr_t,
                                      std::uintptr_t count) noexcept {
  tell_watch(&launch_watch::wide_shift, operands->right->value_of(count), operands->left->width(),
             CUGUARD_CALLER);
}

void cuguard_hook_type_mismatch_v1(const checked_pointer* pointer, std::uintptr_t address) noexcept {
  // A type may ask for more than a card's widest access needs, and CUB does not give all of its own that
  // much.
  constexpr std::size_t widest_access = 16;
  const std::size_t alignment = std::min(std::size_t{1} << pointer->alignment_logarithm, widest_access);
  if (address % alignment != 0) tell_watch(&launch_watch::misaligned, address, alignment, CUGUARD_CALLER);
}

}  // extern "C"

}  // namespace cuguard::detail::emulator

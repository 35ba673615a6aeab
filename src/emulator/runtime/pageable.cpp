#include "runtime/pageable.hpp"

#include <cstring>

#include "device/pageable_bits.hpp"

namespace cuguard::detail::emulator {
namespace {

// Smaller values are null, or numbers that pose as pointers. They fault as they are.
constexpr std::uintptr_t lowest_address = 64 * 1024;

// A pointer may be one past the end of an allocation, or just before it for the sake of 1-based indices.
constexpr std::size_t slack_before = 8;

bool is_pageable(const memory_table& memory, std::uintptr_t address) {
  if (address < lowest_address || (address & pageable_bits) != 0) return false;
  const auto* const pointer = reinterpret_cast<const std::byte*>(address);
  return !memory.device_memory().contains(pointer) && !memory.overlaps(pointer - 1, slack_before + 2);
}

}  // namespace

device_arguments::device_arguments(const memory_table& memory, const kernel_signature& signature,
                                   void* const* arguments)
    : arguments_(arguments, arguments + signature.parameter_count), moved_(signature.parameter_count) {
  for (std::size_t i = 0; i < signature.parameter_count; ++i) {
    const bool is_stored = i < 64 && (signature.stored_parameters >> i & 1) != 0;
    if (!signature.parameters[i].is_data_pointer || is_stored) continue;
    std::memcpy(&moved_[i], arguments[i], sizeof(void*));
    if (!is_pageable(memory, moved_[i])) continue;
    moved_[i] |= pageable_bits;
    arguments_[i] = &moved_[i];
  }
}

}  // namespace cuguard::detail::emulator

#pragma once

#include <cstdint>

namespace cuguard::detail::emulator {

inline constexpr unsigned pageable_shift = 54;

/// Set in a kernel's argument that points to pageable memory. No address with these bits is mapped on x86-64,
/// nor on AArch64, which ignores the top byte.
inline constexpr std::uintptr_t pageable_bits = std::uintptr_t{1} << 62 | std::uintptr_t{1} << pageable_shift;

}  // namespace cuguard::detail::emulator

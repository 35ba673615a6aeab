#pragma once

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// Turns the statement at `keyword`, `asm("..." : "=r"(a) : "r"(b))`, into
/// `[](auto& operand0, auto operand1) { ... }((a), (b))`, whose body calls <cuguard/emulator/ptx.hpp>.
/// It knows the instructions that CUB uses. Any other stops the kernel that reaches it.
void rewrite_cub_assembly(source& code, std::size_t keyword);

}  // namespace cuguard::detail::emulator

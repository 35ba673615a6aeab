// Makes the compiler call the emulator before each access of a watched file.
#pragma once

#include "rewriter/compiler.hpp"
#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// If <cuguard/emulator/watching.hpp> has marked the file, directs its hooks to the emulator, and returns the
/// options that make the compiler call them. Otherwise returns none.
command_line instrument(source& code, const compile_command& command);

}  // namespace cuguard::detail::emulator

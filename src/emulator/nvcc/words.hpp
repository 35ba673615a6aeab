// nvcc's ways to put several values in one word.
#pragma once

#include <string_view>

#include "rewriter/compiler.hpp"

namespace cuguard::detail::emulator::nvcc {

inline constexpr std::string_view commas = ",";
inline constexpr std::string_view blanks = " \t\r\n";
inline constexpr std::string_view commas_and_blanks = ", \t\r\n";

enum class quotes { removed, kept };

/// Splits `text` at the separators that are neither in double quotes nor after a backslash.
command_line split(std::string_view text, std::string_view separators, quotes treatment = quotes::removed);

/// The command as one would type it into a shell. It is only ever shown.
std::string displayed(const command_line& command);

inline bool starts_with(std::string_view text, std::string_view start) noexcept {
  return text.substr(0, start.size()) == start;
}

}  // namespace cuguard::detail::emulator::nvcc

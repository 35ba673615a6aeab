// How findings reach the user: through the library if the program uses it, and else on stderr.
#pragma once

#include <cstdint>
#include <cuguard/emulator/findings.hpp>
#include <locale>
#include <sstream>

#include "symbols/source_lines.hpp"

namespace cuguard::detail::emulator {

/// `at` is the line that it is about. One finding of a kind is printed for each line.
void deliver(finding found, const source_line& at);

void keep_findings() noexcept;
bool are_findings_kept() noexcept;
bool has_kept_findings() noexcept;
std::vector<finding> take_kept_findings();

/// Whether anything was printed for which the process must fail.
bool has_printed_failure() noexcept;
/// For a forked child.
void forget_findings() noexcept;

template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// `1 byte`, `4 bytes`.
inline std::string amount(std::uint64_t count, const char* noun) {
  return text_of(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace cuguard::detail::emulator

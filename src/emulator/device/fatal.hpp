#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace cuguard::detail::emulator {

/// Stops the program for a mistake that no error code can express.
[[noreturn]] inline void fatal(const std::string& message) noexcept {
  std::fprintf(stderr, "cuguard emulator: %s\n", message.c_str());
  std::abort();
}

}  // namespace cuguard::detail::emulator

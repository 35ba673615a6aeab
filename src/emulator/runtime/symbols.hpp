#pragma once

#include <cstddef>

namespace cuguard::detail::emulator {

struct symbol {
  /// Mangled, and valid until the process ends. Null if the module is stripped.
  const char* name = nullptr;
  std::size_t bytes = 0;
};

/// Whether `address` lies in the program or one of its libraries, and not on a heap or stack.
bool is_static_address(const void* address);

/// The function or variable that starts at `address`. Unlike `dladdr`, this knows `static` ones too.
/// The caller holds the machine's lock.
symbol find_symbol(const void* address);

}  // namespace cuguard::detail::emulator

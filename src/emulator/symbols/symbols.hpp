#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace cuguard::detail::emulator {

struct symbol {
  /// Mangled, and valid until the process ends. Null if the module is stripped.
  const char* name = nullptr;
  std::size_t bytes = 0;
  /// Of the address that was asked about, from the start of the symbol.
  std::size_t offset = 0;
};

/// Where an address lies in the program or one of its libraries.
struct module_position {
  std::string path;
  std::uintptr_t offset;
  bool is_writable;
};

std::optional<module_position> find_module(const void* address);

/// Whether `address` lies in the program or one of its libraries, and not on a heap or stack.
bool is_static_address(const void* address);

/// The function or variable that starts at `address`. Unlike `dladdr`, this knows `static` ones too.
symbol find_symbol(const void* address);
/// The same for one that holds `address`.
symbol find_symbol_around(const void* address);

/// As the source spells it, without a function's result and parameters. Empty for a stripped module.
std::string plain_name(const symbol& named);

}  // namespace cuguard::detail::emulator

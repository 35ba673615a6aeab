// nvcc's options, and what each means here.
#pragma once

#include <string>
#include <string_view>

#include "nvcc/request.hpp"

namespace cuguard::detail::emulator::nvcc {

enum class takes {
  nothing,
  /// As the next word, or after `=`.
  value,
  /// The same, or straight after the name, as in `-Iinclude`.
  joined_value,
};

struct option {
  /// Without dashes, and with a blank between them. Only the first can have a joined value.
  std::string_view names;
  takes argument;
  void (*apply)(request&, const std::string& value);
};

/// The option with this name, which has no dashes, or null.
const option* find_option(std::string_view name);

/// The option whose name `word` starts with, and which takes the rest as its value, or null.
const option* find_joined_option(std::string_view word, std::string& value);

}  // namespace cuguard::detail::emulator::nvcc

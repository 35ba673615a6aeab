// Finds the name in a declaration.
#pragma once

#include <optional>

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// Where a declaration has its name.
struct declarator {
  /// The name; or, if there is none, the token that it would precede.
  std::size_t position;
  bool is_named = false;
  bool is_pack = false;
  /// The name with its scope and template arguments, such as `ns::kernel<int>`.
  token_range full_name = {position, position};
  /// The `(` of the parameters, if it declares a function.
  std::optional<std::size_t> parameters = {};
};

bool is_attribute_keyword(const token& t) noexcept;
bool is_asm_keyword(const token& t) noexcept;

/// Whether an `alignas` or a `[[` stands at `index`.
bool starts_standard_attribute(const source& code, std::size_t index) noexcept;

/// The token after the attribute or alignment that starts at `index`, or `index` itself if none does.
std::size_t after_attribute(const source& code, std::size_t index) noexcept;

/// Reads a variable, a function or a parameter, such as `const float (*rows)[4] = nullptr`.
declarator find_declarator(const source& code, token_range declaration);

/// Reads each comma-separated part of a declaration. Only the first has the type.
std::vector<declarator> find_declarators(const source& code, token_range declaration);

/// Reads a template parameter, such as `class T` or `int = 0`.
declarator find_template_declarator(const source& code, token_range declaration);

}  // namespace cuguard::detail::emulator

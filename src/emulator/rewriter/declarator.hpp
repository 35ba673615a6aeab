#pragma once

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// Where a declaration has its name.
struct declarator {
  /// The name; or, if there is none, the token that it would precede.
  std::size_t position;
  bool is_named;
  bool is_pack;
};

bool is_attribute_keyword(const token& t) noexcept;
bool is_asm_keyword(const token& t) noexcept;

/// Reads a variable or a function parameter, such as `const float (*rows)[4] = nullptr`.
declarator find_declarator(const source& code, token_range declaration);

/// The name that one of a declaration's comma-separated parts declares, or the end of `part` if it has none.
/// Only the first part has the type.
std::size_t name_in(const source& code, token_range part, bool is_first);

/// The first token of the declaration or statement that holds the token at `inside`.
std::size_t start_of_declaration(const source& code, std::size_t inside);

/// Reads a template parameter, such as `class T` or `int = 0`.
declarator find_template_declarator(const source& code, token_range declaration);

}  // namespace cuguard::detail::emulator

// Finds the declaration that a qualifier such as `__shared__` belongs to, and the scope that it is in.
#pragma once

#include "rewriter/declarator.hpp"

namespace cuguard::detail::emulator {

struct declaration {
  /// Empty for a declaration that is no template, and for an explicit specialisation.
  token_range template_parameters;
  /// The `extern "C"` of this one declaration, or nothing.
  token_range linkage;
  /// The first token after those two.
  std::size_t begin;
};

/// The declaration or statement that holds the token at `inside`. Within parentheses it starts after the `(`.
declaration declaration_at(const source& code, std::size_t inside);

bool is_in_class(const source& code, std::size_t index);

/// The namespaces around a token.
struct scope {
  /// Such as `outer::inner::`.
  std::string namespaces;
  /// The innermost `{` around it that is no namespace's.
  std::optional<std::size_t> block;
};

scope scope_of(const source& code, std::size_t index);

/// nvcc takes `alignas` and `[[...]]` after its qualifiers and other attributes, where C++ wants them first.
/// Removes them from `specifiers`, the part of a declaration before its name, and returns them.
std::string cut_standard_attributes(source& code, token_range specifiers);

}  // namespace cuguard::detail::emulator

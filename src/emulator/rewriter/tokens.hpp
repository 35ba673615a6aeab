#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace cuguard::detail::emulator {

/// A word, a literal, or punctuation. Angle brackets are always single, so `<<<` and `<< <` look alike.
struct token {
  /// For a digraph such as `<%`, the punctuation that it stands for.
  std::string_view text;
  bool is_word = false;
  /// Its characters in the source.
  std::string_view written = text;

  bool is(std::string_view other) const noexcept { return text == other; }
  bool is_any(std::initializer_list<std::string_view> others) const noexcept;

  bool opens() const noexcept { return is("(") || is("[") || is("{"); }
  bool closes() const noexcept { return is(")") || is("]") || is("}"); }
  bool is_literal() const noexcept;
  /// Whether it is `int`, `unsigned`, `void`, `auto` or the like.
  bool is_fundamental_type() const noexcept;
  bool is_class_key() const noexcept { return is_any({"struct", "class", "union", "enum"}); }
};

/// Splits preprocessed C++, skipping comments, line markers and pragmas. The tokens point into `source`.
std::vector<token> tokenize(std::string_view source);

}  // namespace cuguard::detail::emulator

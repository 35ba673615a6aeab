#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace cuguard::detail::emulator {

/// A word, a literal, or punctuation. Angle brackets are always single, so `<<<` and `<< <` look alike.
struct token {
  std::string_view text;
  bool is_word = false;

  bool is(std::string_view other) const noexcept { return text == other; }
  bool is_any(std::initializer_list<std::string_view> others) const noexcept;
};

/// Splits preprocessed C++, skipping comments, line markers and pragmas. The tokens point into `source`.
std::vector<token> tokenize(std::string_view source);

}  // namespace cuguard::detail::emulator

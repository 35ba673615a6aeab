// The preprocessor's line markers, which say where each token of its output came from.
#pragma once

#include <string>

#include "rewriter/tokens.hpp"

namespace cuguard::detail::emulator {

struct token_location {
  std::string file;
  std::size_t line;
  bool is_in_system_header;
};

/// `tokens` are those of `text`.
token_location locate(std::string_view text, const std::vector<token>& tokens, std::size_t index);

}  // namespace cuguard::detail::emulator

#pragma once

#include <optional>

#include "rewriter/tokens.hpp"

namespace cuguard::detail::emulator {

struct bracket_pairs {
  /// For each bracket the position of its partner, and for any other token its own.
  std::vector<std::size_t> partners;
  /// The first round, square or curly bracket that was found to have none. Pairing stops there.
  std::optional<std::size_t> unpaired;
};

/// Pairs round, square and curly brackets, and the angle brackets of templates.
bracket_pairs pair_brackets(const std::vector<token>& tokens);

/// Adds the angle brackets to `partners`, in which all others must be paired.
void pair_angle_brackets(const std::vector<token>& tokens, std::vector<std::size_t>& partners);

}  // namespace cuguard::detail::emulator

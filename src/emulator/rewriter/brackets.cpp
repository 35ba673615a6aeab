#include "rewriter/brackets.hpp"

#include <algorithm>
#include <numeric>

namespace cuguard::detail::emulator {
namespace {

bool are_pair(const token& opener, const token& closer) {
  return closer.is(opener.is("(") ? ")" : opener.is("[") ? "]" : "}");
}

}  // namespace

bracket_pairs pair_brackets(const std::vector<token>& tokens) {
  bracket_pairs pairs{std::vector<std::size_t>(tokens.size()), std::nullopt};
  std::iota(pairs.partners.begin(), pairs.partners.end(), std::size_t{0});
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].opens()) open.push_back(i);
    if (!tokens[i].closes()) continue;
    const auto fits = [&](std::size_t opener) { return are_pair(tokens[opener], tokens[i]); };
    if (open.empty() || !fits(open.back())) {
      pairs.unpaired = std::any_of(open.begin(), open.end(), fits) ? open.back() : i;
      return pairs;
    }
    std::swap(pairs.partners[open.back()], pairs.partners[i]);
    open.pop_back();
  }
  if (open.empty()) {
    pair_angle_brackets(tokens, pairs.partners);
  } else {
    pairs.unpaired = open.back();
  }
  return pairs;
}

}  // namespace cuguard::detail::emulator

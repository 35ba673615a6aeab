#include "rewriter/volatile_names.hpp"

#include <algorithm>

#include "rewriter/declarator.hpp"

namespace cuguard::detail::emulator {
namespace {

// The name that the declaration with this `volatile` declares. For a cast, that of the variable it is given
// to.
std::size_t name_near(const source& code, std::size_t qualifier) {
  if (code[qualifier - 1].is("(") && code[qualifier - 2].is("=")) return qualifier - 3;
  if (code[qualifier - 1].is("<") && code[qualifier - 3].is("=")) return qualifier - 4;
  std::size_t end = qualifier;
  while (end < code.size() && !code[end].is_any({"[", "=", ",", ")", ";"})) end = code.closer(end) + 1;
  return end - 1;
}

}  // namespace

volatile_names::volatile_names(const source& code, const device_function& function) : code_(code) {
  for (std::size_t i = function.head.begin; i < function.body.end; ++i) {
    if (!code[i].is("volatile") || is_asm_keyword(code[i - 1])) continue;
    const std::size_t name = name_near(code, i);
    if (code[name].is_word) declarations_.emplace(code[name].text, name);
  }
}

bool volatile_names::is_use(std::size_t index) const {
  const auto [first, end] = declarations_.equal_range(code_[index].text);
  return first != end && first->second < index &&
         std::none_of(first, end, [&](const auto& declared) { return declared.second == index; });
}

}  // namespace cuguard::detail::emulator

#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

bool is_triple(const source& code, std::size_t index, std::string_view bracket) {
  return code[index].is(bracket) && code[index + 1].is(bracket) && code[index + 2].is(bracket);
}

bool is_name(const token& t) {
  return t.is_word && !t.is_any({"if", "else", "for", "while", "do", "switch", "return", "constexpr"});
}

// Walks back from the end of an expression such as `ns::kernel<T>`, `table[i]` or `(*pointer)`.
std::size_t start_of_kernel(const source& code, std::size_t end) {
  std::size_t start = end;
  for (;;) {
    start = code.opener(start - 1);
    if (code[start].is_word) {
      if (code[start - 1].is("template")) --start;
      if (!code[start - 1].is_any({"::", ".", "->"})) return start;
      --start;
    }
    const token before = code[start - 1];
    const bool continues =
        is_name(before) || before.is_any({">", "]"}) || code[start].is_any({".", "->", "["});
    if (!continues || start == 0) return start;
  }
}

// The `>>>` that is followed by the arguments. In `f<T>>>>(` those are the last three brackets.
std::size_t end_of_configuration(const source& code, std::size_t begin) {
  for (std::size_t i = begin; i < code.size() && !code[i].is(";"); ++i) {
    if (is_triple(code, i, ">") && code[i + 3].is("(")) return i;
    if (!code[i].is("<")) i = code.closer(i);
  }
  return code.size();
}

}  // namespace

bool opens_launch(const source& code, std::size_t index) {
  return is_triple(code, index, "<") && !code[index - 1].is("operator");
}

void rewrite_launches(source& code) {
  for (std::size_t open = 1; open < code.size(); ++open) {
    if (!opens_launch(code, open)) continue;
    const std::size_t close = end_of_configuration(code, open + 3);
    if (close == code.size()) continue;  // The compiler will point at the stray brackets.

    const token_range kernel{start_of_kernel(code, open), open};
    for (std::size_t i = kernel.begin; i < open + 3; ++i) code.replace(i, "");
    for (std::size_t i = close; i < close + 3; ++i) code.replace(i, "");
    code.replace(open, "(" + qualified("launch_site") + "(");
    code.replace(close, "), " + code.spell(kernel));
    code.insert_after(code.closer(close + 3), ")");
  }
}

}  // namespace cuguard::detail::emulator

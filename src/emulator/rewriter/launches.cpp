#include <optional>

#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

bool is_triple(const source& code, std::size_t index, std::string_view bracket) {
  return code[index].is(bracket) && code[index + 1].is(bracket) && code[index + 2].is(bracket);
}

bool is_name(const token& t) {
  return t.is_word &&
         !t.is_any({"if", "else", "for", "while", "do", "switch", "return", "constexpr", "__extension__"});
}

// Whether the `}` ends a lambda or a value such as `table{}`, and not a block.
bool ends_braced_operand(const source& code, std::size_t close) {
  std::size_t before = code.opener(close) - 1;
  if (is_name(code[before]) || code[before].is(">") || code[close + 1].is_any({".", "->"})) return true;
  if (code[before].is(")")) before = code.opener(before) - 1;
  return code[before].is("]") && !code[code.opener(before) + 1].is("[");
}

// Whether the token at `index` is part of the same operand as the one after it.
bool continues_operand(const source& code, std::size_t index) {
  const token t = code[index];
  const token next = code[index + 1];
  const std::size_t open = code.opener(index);
  if (t.is_any({"::", ".", "->", "template"})) return true;
  if (next.is_word) return false;
  if (next.is("::")) return is_name(t) || t.is(">") || (t.is(")") && code[open - 1].is("decltype"));
  if (t.is_any({"+", "--"})) return next.is_any({"+", "->", "["});
  if (t.is("}")) return ends_braced_operand(code, index);
  if (t.is("]")) return !code[open + 1].is("[");
  if (t.is(")")) {
    const bool is_condition = code[open - 1].is_word && !is_name(code[open - 1]) &&
                              !code[open - 1].is_any({"else", "do", "return", "__extension__"});
    return !is_condition && code.spell({open, index + 1}) != "(void)";
  }
  return is_name(t) || t.is(">");
}

// Walks back from the end of an expression such as `ns::kernel<T>`, `table[i]` or `(*pointer)`. The result is
// `end` if there is none, or if a `>` in it closes nothing.
std::size_t start_of_kernel(const source& code, std::size_t end) {
  if (!is_name(code[end - 1]) && !code[end - 1].is_any({">", ")", "]"})) return end;
  std::size_t start = end;
  do {
    start = code.opener(start - 1);
    if (code[start].is(">")) return end;
  } while (start > 0 && continues_operand(code, start - 1));
  return start;
}

// The `>>>` that is followed by the arguments. In `f<T>>>>(` those are the last three brackets.
std::optional<std::size_t> end_of_configuration(const source& code, std::size_t begin) {
  // A comparison may have been paired with the `>>>`, so a second search also looks between angle brackets.
  for (const bool skips_angles : {true, false}) {
    for (std::size_t i = begin; i < code.size() && !code[i].is(";") && !code[i].closes(); ++i) {
      if (opens_launch(code, i)) break;
      if (is_triple(code, i, ">") && code[i + 3].is("(")) return i;
      if (skips_angles || code[i].opens()) i = code.closer(i);
    }
  }
  return std::nullopt;
}

void rewrite_launch(source& code, std::size_t open) {
  const token_range kernel{start_of_kernel(code, open), open};
  if (kernel.empty() && code[open - 1].is(">"))
    return code.reject(
        open, std::string("no kernel template is declared by the name before this '<<<'") + angle_advice);
  if (kernel.empty()) return code.reject(open, "cannot find the kernel before this '<<<'");
  const std::optional<std::size_t> close = end_of_configuration(code, open + 3);
  if (!close)
    return code.reject(open, "this '<<<' has no '>>>' with the kernel's arguments in parentheses after it");
  const token_range configuration{open + 3, *close};
  if (!code.mentions(configuration, ",") && !code.mentions(configuration, "..."))
    return code.reject(open, "a launch needs a grid and a block, as in <<<blocks, threads>>>");

  const std::string callee = code.cut(kernel);
  code.cut({open, open + 3});
  code.cut({*close, *close + 3});
  code.replace(open, "(" + qualified("launch_site") + "(");
  code.replace(*close, "), " + callee);
  code.insert_after(code.closer(*close + 3), ")");
}

}  // namespace

bool opens_launch(const source& code, std::size_t index) {
  return is_triple(code, index, "<") && !code[index - 1].is("operator");
}

void rewrite_launches(source& code) {
  for (std::size_t open = 0; open < code.size(); ++open) {
    if (!opens_launch(code, open)) continue;
    rewrite_launch(code, open);
    open += 2;
  }
}

}  // namespace cuguard::detail::emulator

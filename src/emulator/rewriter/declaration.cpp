#include "rewriter/declaration.hpp"

namespace cuguard::detail::emulator {
namespace {

// The first token after the previous `;` or brace.
std::size_t start_of_head(const source& code, std::size_t end) {
  while (end > 0 && !code[end - 1].opens() && !code[end - 1].is_any({";", "}"})) end = code.opener(end - 1);
  return end;
}

// The `struct`, `class`, `union` or `enum` whose definition starts at `brace`, or else `brace`.
std::size_t class_key_of(const source& code, std::size_t brace) {
  std::size_t key = brace;
  for (std::size_t i = start_of_head(code, brace); i < brace;) {
    const token t = code[i];
    if (t.is_class_key() && key == brace) key = i;
    // After the key these show it to be part of a function's type, or of a variable's.
    if (t.is("=") || (t.is("(") && !code[i - 1].is("decltype"))) key = brace;
    i = std::max(after_attribute(code, i), code.closer(i) + 1);
  }
  return key;
}

std::size_t start_of_declaration(const source& code, std::size_t inside) {
  while (inside > 0 && !code[inside - 1].opens() && !code[inside - 1].is_any({";", ":"})) {
    const std::size_t previous = code.opener(inside - 1);
    const bool is_braced = code[previous].is("{");
    if (is_braced && class_key_of(code, previous) == previous) break;
    inside = is_braced ? class_key_of(code, previous) : previous;
  }
  return inside;
}

}  // namespace

declaration declaration_at(const source& code, std::size_t inside) {
  std::size_t i = start_of_declaration(code, inside);
  declaration found{{i, i}, {i, i}, i};
  if (code[i].is("extern") && code[i + 1].is_literal()) found.linkage.end = i += 2;
  if (code[i].is("extern") && code[i + 1].is("template")) ++i;
  if (code[i].is("template")) ++i;
  if (code[i].is("<")) {
    found.template_parameters = {i + 1, code.closer(i)};
    i = code.closer(i) + 1;
  }
  if (code[i].is("requires")) {
    // A constraint is a list of names and parentheses, joined by `&&` and `||`.
    do {
      i = code.closer(i + 1) + 1;
      if (code[i].is("<")) i = code.closer(i) + 1;
      if (code[i].is_any({"&", "|"})) ++i;
    } while (code[i].is_any({"&", "|", "and", "or", "::"}));
  }
  found.begin = std::min(i, inside);
  return found;
}

bool is_in_class(const source& code, std::size_t index) {
  const std::size_t brace = code.enclosing(index);
  return code[brace].is("{") && class_key_of(code, brace) != brace;
}

scope scope_of(const source& code, std::size_t index) {
  scope found;
  for (std::size_t open = code.enclosing(index); open != code.size(); open = code.enclosing(open)) {
    if (code[open - 2].is("extern")) continue;
    const std::size_t keyword = code.find({start_of_head(code, open), open}, {"namespace"});
    if (keyword != open) {
      found.namespaces.insert(0, code.spell({keyword + 1, open}) + "::");
    } else if (!found.block) {
      found.block = open;
    }
  }
  return found;
}

std::string cut_standard_attributes(source& code, token_range specifiers) {
  std::string attributes;
  bool belongs_to_class = false;
  for (std::size_t i = specifiers.begin; i < specifiers.end;) {
    const std::size_t next = after_attribute(code, i);
    if (next == i) belongs_to_class = code[i].is_class_key();
    if (starts_standard_attribute(code, i) && !belongs_to_class) attributes += code.cut({i, next}) + " ";
    i = std::max(next, code.closer(i) + 1);
  }
  return attributes;
}

}  // namespace cuguard::detail::emulator

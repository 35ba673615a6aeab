#include "rewriter/declarator.hpp"

namespace cuguard::detail::emulator {
namespace {

bool is_qualifier(const token& t) {
  return t.is_any({"const", "volatile", "__restrict__", "__restrict", "static", "extern", "register",
                   "struct", "class", "union", "enum", "typename", "template", "__cuguard_shared__",
                   "__cuguard_host__"});
}

bool is_fundamental_type(const token& t) {
  return t.is_any({"void", "bool", "char", "wchar_t", "char8_t", "char16_t", "char32_t", "short", "int",
                   "long", "signed", "unsigned", "float", "double", "auto", "__int128"});
}

// The name is the first word that follows a complete type and does not continue it.
declarator scan(const source& code, token_range range, bool has_type) {
  bool is_pack = false;
  for (std::size_t i = range.begin; i < range.end; i = code.closer(i) + 1) {
    const token t = code[i];
    if (is_attribute_keyword(t)) {
      ++i;
    } else if (t.is_any({"decltype", "__typeof__"})) {
      has_type = true;
      ++i;
    } else if (t.is("(") && code[i + 1].is_any({"*", "&"})) {
      return scan(code, {i + 1, code.closer(i)}, true);
    } else if (t.is_any({"=", "("}) || (t.is("[") && !code[i + 1].is("["))) {
      return {i, false, is_pack};
    } else if (t.is("...")) {
      is_pack = true;
    } else if (t.is("{")) {
      has_type = true;
    } else if (t.is_word && !is_qualifier(t)) {
      const bool continues_type =
          is_fundamental_type(t) || code[i - 1].is_any({"::", "template"}) || code[i + 1].is("::");
      if (has_type && !continues_type) return {i, true, is_pack};
      has_type = true;
    }
  }
  return {range.end, false, is_pack};
}

}  // namespace

bool is_attribute_keyword(const token& t) noexcept {
  return t.is_any({"__attribute__", "alignas", "__cuguard_launch_bounds__"});
}

bool is_asm_keyword(const token& t) noexcept { return t.is_any({"asm", "__asm", "__asm__"}); }

declarator find_declarator(const source& code, token_range declaration) {
  return scan(code, declaration, false);
}

std::size_t name_in(const source& code, token_range part, bool is_first) {
  if (is_first) {
    const declarator declared = find_declarator(code, part);
    return declared.is_named ? declared.position : part.end;
  }
  std::size_t name = part.begin;
  while (name < part.end && (!code[name].is_word || code[name].is_any({"const", "volatile", "__restrict__"})))
    ++name;
  return name;
}

std::size_t start_of_declaration(const source& code, std::size_t inside) {
  while (inside > 0 && !code[inside - 1].is_any({";", "{", "}", ":"})) inside = code.opener(inside - 1);
  return inside;
}

declarator find_template_declarator(const source& code, token_range declaration) {
  const token_range head{declaration.begin, code.find(declaration, {"="})};
  const bool names_type =
      code[head.begin].is_any({"class", "typename", "template"}) && code.find(head, {"::", "<"}) == head.end;
  return scan(code, declaration, names_type || code[head.begin].is("template"));
}

}  // namespace cuguard::detail::emulator

#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// The prelude spells the qualifiers as `__attribute__((marker))`, which the other passes know to skip.
constexpr std::size_t qualifier_tokens = 6;
constexpr std::size_t marker_position = 3;

bool is_marker(const token& t) { return t.is_any({"__cuguard_device__", "__cuguard_managed__"}); }

std::size_t start_of_declaration(const source& code, std::size_t inside) {
  while (inside > 0 && !code[inside - 1].is_any({";", "{", "}", ":"})) inside = code.opener(inside - 1);
  return inside;
}

// Tells `int (*handler)(int)` and `point origin(0, 0)` from a function's parameters.
bool belongs_to_variable(const source& code, std::size_t parenthesis) {
  const token first = code[parenthesis + 1];
  if (first.is("*"))
    return code.find({parenthesis + 1, code.closer(parenthesis)}, {"("}) == code.closer(parenthesis);
  return first.is("-") || (!first.text.empty() && first.text[0] >= '0' && first.text[0] <= '9');
}

// Whether the qualifier is that of a variable, and not of a function, a lambda or a template.
bool qualifies_variable(const source& code, std::size_t begin, std::size_t qualifier) {
  for (std::size_t i = begin; i < code.size(); i = code.closer(i) + 1) {
    const token t = code[i];
    if (t.is_any({"template", "operator", "typedef", "using", ")", "}"})) return false;
    if (is_attribute_keyword(t) || t.is_any({"decltype", "__typeof__"})) {
      ++i;
    } else if (t.is("(")) {
      return i > qualifier && belongs_to_variable(code, i);
    } else if (t.is_any({";", ",", "=", "{"}) || (t.is("[") && !code[i + 1].is("["))) {
      return i > qualifier;
    }
  }
  return false;
}

// The name, or the end of `part` if it has none that can be repeated. Only the first part has the type.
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

bool mentions(const source& code, token_range range, std::string_view word) {
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (code[i].is(word)) return true;
  }
  return false;
}

void register_declared(source& code, token_range declaration) {
  if (declaration.end == code.size() || mentions(code, declaration, "__cuguard_shared__")) return;
  const bool is_extern = code.find(declaration, {"extern"}) != declaration.end;
  const char* const is_managed = mentions(code, declaration, "__cuguard_managed__") ? "true" : "false";
  for (const token_range part : code.split(declaration)) {
    const std::size_t name = name_in(code, part, part.begin == declaration.begin);
    if (name == part.end || (is_extern && code.find(part, {"=", "{"}) == part.end)) continue;
    code.insert_after(declaration.end, " [[maybe_unused]] static constexpr const void* cuguard_variable_" +
                                           std::to_string(name) + " = &" + qualified("registered") + "<" +
                                           std::string(code[name].text) + ", " + is_managed + ">::entry;");
  }
}

}  // namespace

void register_device_variables(source& code) {
  std::size_t handled_to = 0;  // One declaration may have two qualifiers.
  for (std::size_t marker = marker_position; marker < code.size(); ++marker) {
    if (!is_marker(code[marker])) continue;
    const std::size_t qualifier = marker - marker_position;
    for (std::size_t i = 0; i < qualifier_tokens; ++i) code.replace(qualifier + i, "");

    const std::size_t begin = start_of_declaration(code, qualifier);
    if (marker < handled_to || !qualifies_variable(code, begin, qualifier)) continue;
    handled_to = code.find({begin, code.size()}, {";"});
    register_declared(code, {begin, handled_to});
  }
}

}  // namespace cuguard::detail::emulator

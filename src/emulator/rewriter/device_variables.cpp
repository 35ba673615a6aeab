#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// The prelude spells the qualifiers as `__attribute__((marker))`, which the other passes know to skip.
constexpr std::size_t qualifier_tokens = 6;
constexpr std::size_t marker_position = 3;

bool is_marker(const token& t) { return t.is_any({"__cuguard_device__", "__cuguard_managed__"}); }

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

bool mentions(const source& code, token_range range, std::string_view word) {
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (code[i].is(word)) return true;
  }
  return false;
}

// Compilers mostly lay variables out in the order of the file or its reverse, those with a value apart from
// the rest. So this keeps a stray access from the next variable. Otherwise their alignment leaves a gap.
std::string margin_after(const source& code, token_range declaration) {
  const bool has_value = code.find(declaration, {"=", "{"}) != declaration.end;
  return " __attribute__((used)) static char cuguard_margin_" + std::to_string(declaration.end) + "[4096]" +
         (has_value ? " = {1};" : ";");
}

void register_declared(source& code, token_range declaration, bool is_watched) {
  if (declaration.end == code.size() || mentions(code, declaration, "__cuguard_shared__")) return;
  const bool is_extern = code.find(declaration, {"extern"}) != declaration.end;
  const char* const is_managed = mentions(code, declaration, "__cuguard_managed__") ? "true" : "false";
  if (is_watched && !is_extern && code.find(declaration, {"constexpr"}) == declaration.end)
    code.insert_after(declaration.end, margin_after(code, declaration));
  for (const token_range part : code.split(declaration)) {
    const std::size_t name = name_in(code, part, part.begin == declaration.begin);
    if (name == part.end || (is_extern && code.find(part, {"=", "{"}) == part.end)) continue;
    code.insert_after(declaration.end, " [[maybe_unused]] static constexpr const void* cuguard_variable_" +
                                           std::to_string(name) + " = &" + qualified("registered") + "<" +
                                           std::string(code[name].text) + ", " + is_managed + ">::entry;");
  }
}

}  // namespace

void register_device_variables(source& code, bool is_watched) {
  std::size_t handled_to = 0;  // One declaration may have two qualifiers.
  for (std::size_t marker = marker_position; marker < code.size(); ++marker) {
    if (!is_marker(code[marker])) continue;
    const std::size_t qualifier = marker - marker_position;
    for (std::size_t i = 0; i < qualifier_tokens; ++i) code.replace(qualifier + i, "");

    const std::size_t begin = start_of_declaration(code, qualifier);
    if (marker < handled_to || !qualifies_variable(code, begin, qualifier)) continue;
    if (is_watched) code.replace(marker, "__attribute__((aligned(512)))");
    handled_to = code.find({begin, code.size()}, {";"});
    register_declared(code, {begin, handled_to}, is_watched);
  }
}

}  // namespace cuguard::detail::emulator

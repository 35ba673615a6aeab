#include "rewriter/declarator.hpp"

namespace cuguard::detail::emulator {
namespace {

// The words of a declaration that are neither its type nor its name.
bool is_qualifier(const token& t) {
  return t.is_any({"const",
                   "__const",
                   "volatile",
                   "__volatile",
                   "__volatile__",
                   "__restrict__",
                   "__restrict",
                   "static",
                   "extern",
                   "register",
                   "mutable",
                   "thread_local",
                   "inline",
                   "__inline",
                   "__inline__",
                   "constexpr",
                   "constinit",
                   "friend",
                   "virtual",
                   "explicit",
                   "consteval",
                   "typedef",
                   "typename",
                   "__extension__",
                   "__cuguard_global__",
                   "__cuguard_host__",
                   "__cuguard_shared__"});
}

bool is_type_operator(const token& t) {
  return t.is_any({"decltype", "__decltype", "typeof", "__typeof", "__typeof__"});
}

std::size_t after_attributes(const source& code, std::size_t index) {
  while (after_attribute(code, index) != index) index = after_attribute(code, index);
  return index;
}

/// A name such as `::a::b<int>::c`.
struct scoped_name {
  std::size_t last_word;
  std::size_t end;
};

// In `a::*` this stops at the `*`.
scoped_name read_name(const source& code, std::size_t begin) {
  scoped_name name{begin, begin};
  if (code[name.end].is("::")) ++name.end;
  while (code[name.end].is_word) {
    if (code[name.end].is("template")) ++name.end;
    name.last_word = name.end++;
    const bool has_operand = is_type_operator(code[name.last_word]) && code[name.end].is("(");
    if (has_operand || (code[name.end].is("<") && code.closer(name.end) != name.end))
      name.end = code.closer(name.end) + 1;
    if (!code[name.end].is("::")) break;
    ++name.end;
  }
  return name;
}

// From `struct` to the end of the name that follows, or of the definition.
std::size_t after_class(const source& code, token_range rest) {
  while (code[rest.begin].is_class_key()) ++rest.begin;
  rest.begin = read_name(code, after_attributes(code, rest.begin)).end;
  if (code[rest.begin].is("final")) ++rest.begin;
  if (code[rest.begin].is(":")) rest.begin = code.find(rest, {"{"});
  return code[rest.begin].is("{") ? code.closer(rest.begin) + 1 : rest.begin;
}

// Tells the `(` of `int (*p)[4]` or `int (x)` from that of the unnamed function in `int (float)`.
bool encloses_declarator(const source& code, std::size_t open) {
  const token first = code[after_attributes(code, open + 1)];
  if (first.is_any({"*", "&", "("})) return true;
  if (first.is_fundamental_type() || is_qualifier(first) || !(first.is_word || first.is("::"))) return false;
  const std::size_t end = read_name(code, after_attributes(code, open + 1)).end;
  return code[end].is_any({")", "["}) || code[end - 1].is("::");
}

std::optional<std::size_t> parameters_of(const source& code, token_range name) {
  for (;; --name.begin, ++name.end) {
    while (after_attribute(code, name.end) != name.end || code[name.end].is("__cuguard_global__"))
      name.end = std::max(after_attribute(code, name.end), name.end + 1);
    if (!code[name.begin - 1].is("(") || !code[name.end].is(")")) break;
  }
  // `point origin(0, 0)` is a variable.
  const token first = code[name.end + 1];
  const bool is_value = first.is_literal() || first.is_any({"-", "+", "!", "~", "&", ".", "(", "{", "true",
                                                            "false", "nullptr", "sizeof"});
  return code[name.end].is("(") && !is_value ? std::optional(name.end) : std::nullopt;
}

// The name is the first one that follows a complete type.
declarator scan(const source& code, token_range range, bool has_type) {
  bool is_pack = false;
  for (std::size_t i = after_attributes(code, range.begin); i < range.end; i = after_attributes(code, i)) {
    const token t = code[i];
    if (t.is_any({"*", "&", "..."}) || is_qualifier(t) || t.is_fundamental_type()) {
      has_type = has_type || t.is_fundamental_type();
      is_pack = is_pack || t.is("...");
      ++i;
    } else if (t.is_class_key()) {
      has_type = true;
      i = after_class(code, {i, range.end});
    } else if (t.is_word || t.is("::")) {
      const scoped_name name = read_name(code, i);
      const token_range whole{i, name.end};
      const bool is_scope = code[name.end - 1].is("::");
      const bool needs_no_type = code[name.last_word].is("operator");
      if ((has_type || needs_no_type) && !is_scope && name.end <= range.end)
        return {name.last_word, true, is_pack, whole, parameters_of(code, whole)};
      has_type = true;
      i = name.end;
    } else if (t.is("(") && has_type && encloses_declarator(code, i)) {
      range.end = code.closer(i++);
    } else {
      return {i, false, is_pack};
    }
  }
  return {range.end, false, is_pack};
}

}  // namespace

bool is_attribute_keyword(const token& t) noexcept {
  return t.is_any({"__attribute__", "__attribute", "alignas", "__cuguard_launch_bounds__"});
}

bool is_asm_keyword(const token& t) noexcept { return t.is_any({"asm", "__asm", "__asm__"}); }

bool starts_standard_attribute(const source& code, std::size_t index) noexcept {
  return code[index].is("alignas") || (code[index].is("[") && code[index + 1].is("["));
}

std::size_t after_attribute(const source& code, std::size_t index) noexcept {
  if (is_attribute_keyword(code[index]))
    return code[index + 1].is("(") ? code.closer(index + 1) + 1 : index + 1;
  return starts_standard_attribute(code, index) ? code.closer(index) + 1 : index;
}

declarator find_declarator(const source& code, token_range declaration) {
  return scan(code, declaration, false);
}

std::vector<declarator> find_declarators(const source& code, token_range declaration) {
  std::vector<declarator> found;
  for (token_range rest = declaration; !rest.empty();) {
    // A comma before the first name may part the bases of a class.
    found.push_back(scan(code, rest, !found.empty()));
    rest.begin = code.find({found.back().position, rest.end}, {","}) + 1;
  }
  return found;
}

declarator find_template_declarator(const source& code, token_range declaration) {
  std::size_t i = declaration.begin;
  if (code[i].is("template")) i = code.closer(i + 1) + 1;
  if (code[i].is_any({"class", "typename"})) {
    const bool is_pack = code[++i].is("...");
    if (is_pack) ++i;
    const bool is_named = code[i].is_word;
    const std::size_t next = is_named ? i + 1 : i;
    if (next == declaration.end || code[next].is("=")) return {i, is_named, is_pack, {i, next}};
  }
  return find_declarator(code, declaration);
}

}  // namespace cuguard::detail::emulator

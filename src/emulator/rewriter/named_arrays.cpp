#include <algorithm>
#include <map>

#include "rewriter/declarator.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

struct array_name {
  std::size_t rank;
  /// The end of its scope.
  std::size_t valid_until;
};

using array_names = std::map<std::string_view, array_name>;

std::size_t count_subscripts(const source& code, std::size_t name) {
  std::size_t count = 0;
  for (std::size_t i = name + 1; code[i].is("[") && code.closer(i) != i; i = code.closer(i) + 1) ++count;
  return count;
}

bool starts_statement(const token& t) {
  return t.is_any({"return", "else", "do", "case", "goto", "delete", "new", "throw", "if", "for", "while",
                   "switch", "sizeof", "co_return", "using", "typedef", "not", "and", "or"});
}

// The position of each name that the statement at `begin` declares; none if it is no declaration.
std::vector<std::size_t> declared_by(const source& code, std::size_t begin) {
  if (!code[begin].is_word && !code[begin].is("::")) return {};
  std::size_t end = begin;
  while (end < code.size() && !code[end].is_any({";", "}", ")"})) {
    if (code[end].is("{") && !code[end - 1].is_any({"=", "]"})) break;
    end = code.closer(end) + 1;
  }
  std::vector<std::size_t> names;
  for (const token_range part : code.split({begin, end})) {
    std::size_t name = part.begin;
    while (name < part.end && !code[name].is_any({"[", "=", "("})) {
      const token t = code[name];
      if (starts_statement(t) || !(t.is_word || t.is_any({"::", "*", "&", "<"}))) return names;
      name = code.closer(is_attribute_keyword(t) ? name + 1 : name) + 1;
    }
    const bool has_type = !names.empty() || (name > begin + 1 && !code[name - 2].is("::"));
    if (name == part.begin || !has_type || !code[name - 1].is_word) return names;
    names.push_back(name - 1);
  }
  return names;
}

// An array whose length is a variable cannot be passed by reference, and a card has none. Shared arrays are
// checked by their addresses.
void note_arrays(const source& code, std::size_t begin, const std::vector<std::size_t>& declared,
                 std::size_t scope_end, array_names& names) {
  const bool is_shared =
      code.find({begin, declared.front()}, {"__cuguard_shared__", "extern"}) != declared.front();
  for (const std::size_t name : declared) {
    if (is_shared || !code[name + 1].is("[")) {
      names.erase(code[name].text);
    } else {
      names[code[name].text] = {count_subscripts(code, name), scope_end};
    }
  }
}

// `&a[n]` is no access, and what stands in `sizeof` or `decltype` is not evaluated.
bool is_access(const source& code, std::size_t name) {
  std::size_t before = name - 1;
  while (code[before].is("(")) --before;
  const token ahead = code[before - 1];
  const bool takes_address =
      code[before].is("&") && !ahead.is_any({"&", "]"}) && (!ahead.is_word || ahead.is("return"));
  const bool is_declared = code[name - 1].is_word && !starts_statement(code[name - 1]);
  return !takes_address && !is_declared && !code[name - 1].is_any({".", "->", "::"}) &&
         !code[before].is_any({"sizeof", "decltype"});
}

void check_subscripts(source& code, std::size_t name, std::size_t rank) {
  const std::string text(code[name].text);
  code.replace(name, " " + qualified("element_of") + "(\"" + text + "\", " + text);
  for (std::size_t open = name + 1; rank-- > 0; open = code.closer(open) + 1) {
    code.replace(open, ", (");
    code.replace(code.closer(open), rank == 0 ? "))" : ")");
  }
}

void rewrite_function(source& code, const device_function& function, array_names names) {
  for (std::size_t i = function.head.begin; i < function.head.end; ++i) names.erase(code[i].text);
  std::vector<std::size_t> scope_ends;
  std::vector<std::size_t> declared;
  for (std::size_t i = function.body.begin; i < function.body.end; ++i) {
    if (code[i].is("{")) scope_ends.push_back(code.closer(i));
    if (code[i].is("}")) scope_ends.pop_back();
    if (scope_ends.empty()) return;
    if (code[i - 1].is_any({";", "{", "}"}) && (declared.empty() || i > declared.back())) {
      declared = declared_by(code, i);
      if (!declared.empty()) note_arrays(code, i, declared, scope_ends.back(), names);
    }
    const auto found = names.find(code[i].text);
    if (found == names.end() || i > found->second.valid_until) continue;
    const std::size_t rank = found->second.rank;
    const bool is_declaration = std::find(declared.begin(), declared.end(), i) != declared.end();
    if (!is_declaration && count_subscripts(code, i) >= rank && is_access(code, i))
      check_subscripts(code, i, rank);
  }
}

// The arrays outside any function that device code may name.
void note_global_arrays(const source& code, token_range range, array_names& names) {
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (!code[i].is_any({"__cuguard_device__", "__cuguard_managed__", "constexpr", "const"})) continue;
    constexpr std::size_t attribute_start = 3;
    const std::size_t begin = code[i].is_any({"constexpr", "const"}) ? i : i - attribute_start;
    if (!code[begin - 1].is_any({";", "{", "}", "static", "inline"})) continue;
    const std::vector<std::size_t> declared = declared_by(code, begin);
    if (!declared.empty()) note_arrays(code, begin, declared, code.size(), names);
  }
}

}  // namespace

void rewrite_named_arrays(source& code) {
  array_names globals;
  std::size_t scanned_to = 0;
  for (const device_function& function : find_device_functions(code)) {
    note_global_arrays(code, {scanned_to, function.body.begin}, globals);
    scanned_to = function.body.end;
    if (!code.is_in_system_header(function.body.begin)) rewrite_function(code, function, globals);
  }
}

}  // namespace cuguard::detail::emulator

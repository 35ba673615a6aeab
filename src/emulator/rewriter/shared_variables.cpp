#include <set>

#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// The declaration around a `__shared__`, without its semicolon.
token_range declaration_around(const source& code, std::size_t marker) {
  std::size_t begin = marker;
  while (begin > 0 && !code[begin - 1].is_any({";", "{", "}", ":"})) begin = code.opener(begin - 1);
  return {begin, code.find({marker, code.size()}, {";"})};
}

// Only the first declarator comes with the type; in the others the first word is the name.
std::size_t name_in(const source& code, token_range part, bool is_first) {
  if (is_first) return find_declarator(code, part).position;
  std::size_t name = part.begin;
  while (name < part.end && (!code[name].is_word || code[name].is_any({"const", "volatile", "__restrict__"})))
    ++name;
  return name;
}

// Equal for two places in one scope, also in a namespace that is opened twice.
std::string scope_of(const source& code, std::size_t index) {
  std::string scope;
  while (index-- > 0) {
    if (code[index].is("}")) {
      index = code.opener(index);
    } else if (code[index].is("{") && !code[index - 2].is("extern")) {
      std::size_t keyword = index - 1;
      while (!code[keyword].is("namespace") && (code[keyword].is_word || code[keyword].is("::"))) --keyword;
      if (!code[keyword].is("namespace")) return std::to_string(index);
      scope.insert(0, code.spell({keyword + 1, index}) + "::");
    }
  }
  return scope;
}

// An `extern` declaration may be repeated, but the definition that it becomes may not: a repeat gets a new
// name.
void bind_to_dynamic_memory(source& code, std::size_t name, std::size_t end, std::set<std::string>& bound) {
  std::string text(code[name].text);
  if (!bound.insert(scope_of(code, name) + text).second) text = "cuguard_repeated_" + std::to_string(name);
  code.replace(name, "(&" + text + ")");
  code.insert_before(
      end, " __attribute__((unused)) = " + qualified("extern_shared") + "<decltype(" + text + ")>()");
}

}  // namespace

void rewrite_shared_variables(source& code) {
  std::set<std::string> bound;
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (!code[marker].is("__cuguard_shared__")) continue;
    const token_range declaration = declaration_around(code, marker);
    if (declaration.end == code.size()) continue;
    const std::size_t storage = code.find(declaration, {"extern", "static"});
    const bool is_dynamic = code[storage].is("extern");
    code.replace(marker, "");
    code.replace(storage == declaration.end ? marker : storage, "static");

    std::string names;
    for (const token_range part : code.split(declaration)) {
      const std::size_t name = name_in(code, part, part.begin == declaration.begin);
      if (code.find(part, {"="}) != part.end) {
        code.reject(declaration.begin, "a __shared__ variable cannot have an initialiser");
      }
      if (is_dynamic) bind_to_dynamic_memory(code, name, part.end, bound);
      names.append(names.empty() ? "" : ", ").append(code[name].text);
    }
    if (is_dynamic) continue;
    code.insert_after(declaration.end, " [[maybe_unused]] static const bool cuguard_shared_" +
                                           std::to_string(marker) + " = " + qualified("register_shared") +
                                           "(" + names + ");");
  }
}

}  // namespace cuguard::detail::emulator

#include <set>

#include "rewriter/declarator.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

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

// Whether the name starts a statement such as `name[i] = x` or `name[i][j] += x`.
bool is_store(const source& code, std::size_t name) {
  if (!code[name - 1].is_any({";", "{", "}", ")", ":", "=", "else"}) || !code[name + 1].is("[")) return false;
  std::size_t next = name + 1;
  while (code[next].is("[")) next = code.closer(next) + 1;
  if (code[next].is(".")) next += 2;
  if (code[next].is_any({"+", "-", "*", "/", "%", "&", "|", "^"})) ++next;
  return code[next].is_any({"=", "<<=", ">>="});
}

}  // namespace

void rewrite_volatile_stores(source& code) {
  for (const device_function& function : find_device_functions(code)) {
    std::set<std::string_view> names;
    for (std::size_t i = function.head.begin; i < function.body.end; ++i) {
      const token t = code[i];
      if (t.is("volatile") && !is_asm_keyword(code[i - 1])) {
        const std::size_t name = name_near(code, i);
        if (code[name].is_word) names.insert(code[name].text);
        i = std::max(i, name);
      } else if (names.count(t.text) != 0 && is_store(code, i)) {
        code.insert_before(i, "(" + qualified("lockstep_store()") + ", ");
        code.insert_after(i, ")");
      }
    }
  }
}

}  // namespace cuguard::detail::emulator

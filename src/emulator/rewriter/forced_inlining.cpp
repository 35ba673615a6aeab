// nvcc inlines a recursive `__forceinline__` function as far as it can. g++ refuses to build it.
#include <set>

#include "rewriter/declaration.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// Empty unless the declaration that holds the token is of a function with a plain name.
std::string_view function_declared_at(const source& code, std::size_t inside) {
  const declarator function = find_declarator(code, {declaration_at(code, inside).begin, code.size()});
  return function.parameters && !code[function.position].is("operator") ? code[function.position].text : "";
}

// A call of an overload counts too, which only leaves the choice to the compiler.
bool calls(const source& code, token_range body, std::string_view name) {
  for (std::size_t i = body.begin; i < body.end; ++i) {
    if (code[i].is(name) && code[i + 1].is("(") && !code[i - 1].is_any({".", "::"})) return true;
  }
  return false;
}

}  // namespace

void allow_recursion(source& code) {
  std::set<std::string_view> recursive;
  for (const device_function& function : find_device_functions(code)) {
    const std::string_view name = function_declared_at(code, function.body.begin);
    if (!name.empty() && calls(code, function.body, name) && !code.is_in_system_header(function.body.begin))
      recursive.insert(name);
  }
  // The macro stands for `__inline__ __attribute__((always_inline))`.
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].is("__inline__") && code[i + 4].is("always_inline") &&
        recursive.count(function_declared_at(code, i)) != 0)
      code.replace(i + 4, "");
  }
}

}  // namespace cuguard::detail::emulator

#include "rewriter/cub_assembly.hpp"
#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// g++ refuses a member such as `using BlockScan = BlockScan<T, N>`, unless the second name is qualified.
bool is_redeclared_by_alias(const source& code, std::size_t name) {
  const std::string_view text = code[name].text;
  return code[name - 3].is("using") && code[name - 2].is(text) && code[name - 1].is("=") &&
         (text.substr(0, 5) == "Block" || text.substr(0, 4) == "Warp");
}

}  // namespace

void rewrite_cub_headers(source& code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!code[i].is("namespace") || !code[i + 1].is("cub") || !code[i + 2].is("{")) continue;
    if (!code.is_in_system_header(i + 2)) continue;
    for (const std::size_t end = code.closer(i + 2); i < end; ++i) {
      if (is_asm_keyword(code[i])) rewrite_cub_assembly(code, i);
      if (is_redeclared_by_alias(code, i)) code.insert_before(i, "cub::");
    }
  }
}

}  // namespace cuguard::detail::emulator

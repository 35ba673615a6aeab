#include "rewriter/declaration.hpp"
#include "rewriter/device_code.hpp"

namespace cuguard::detail::emulator {
namespace {

// From the end of the parameters of the template at `keyword` up to its body.
token_range head_of_template(const source& code, std::size_t keyword) {
  const std::size_t begin = code.closer(keyword + 1) + 1;
  return {begin, body_after(code, begin)};
}

std::string name_with_namespaces(const source& code, const declarator& function) {
  return scope_of(code, function.position).namespaces +
         code.spell({function.full_name.begin, function.position + 1});
}

// Where a template that is no kernel has the name too, only a compiler could tell which one is specialised.
bool names_only_kernel_templates(const source& code, const declarator& specialisation) {
  const std::string name = name_with_namespaces(code, specialisation);
  bool has_kernel = false;
  for (std::size_t i = 0; i < specialisation.position; ++i) {
    if (!code[i].is("template") || !code[i + 1].is("<") || code[i + 2].is(">")) continue;
    const token_range head = head_of_template(code, i);
    if (!code.mentions(head, code[specialisation.position].text)) continue;
    const declarator function = find_declarator(code, head);
    if (!function.parameters || is_in_class(code, i) || name_with_namespaces(code, function) != name)
      continue;
    if (!code.mentions(head, "__cuguard_global__")) return false;
    has_kernel = true;
  }
  return has_kernel;
}

}  // namespace

std::set<std::size_t> find_unmarked_kernels(const source& code) {
  std::set<std::string_view> kernel_names;
  std::set<std::size_t> found;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].is("__cuguard_global__")) {
      kernel_names.insert(
          code[find_declarator(code, {declaration_at(code, i).begin, code.size()}).position].text);
    } else if (code[i].is("template") && code[i + 1].is("<") && code[i + 2].is(">")) {
      const token_range head = head_of_template(code, i);
      const declarator function = find_declarator(code, head);
      if (function.parameters && kernel_names.count(code[function.position].text) != 0 &&
          !code.mentions(head, "__cuguard_global__") && names_only_kernel_templates(code, function))
        found.insert(head.begin);
    }
  }
  return found;
}

}  // namespace cuguard::detail::emulator

#include "rewriter/declaration.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

// The prelude spells the qualifiers as `__attribute__((marker))`, which the other passes know to skip.
constexpr std::size_t qualifier_tokens = 6;
constexpr std::size_t marker_position = 3;

bool is_marker(const token& t) { return t.is_any({"__cuguard_device__", "__cuguard_managed__"}); }

// Whether the qualifier is that of a variable, and not of a function, a lambda, a parameter or a type.
bool qualifies_variable(const source& code, std::size_t begin, std::size_t qualifier) {
  if (code[begin - 1].is_any({"(", "["})) return false;
  const declarator first = find_declarator(code, {begin, code.size()});
  if (!first.is_named || first.parameters || code[first.position].is("operator")) return false;
  if (code.find({begin, first.position}, {"typedef", "using"}) != first.position) return false;
  // The constructor `point(coordinate)` reads like a variable with its name in parentheses.
  if (code[first.full_name.begin - 1].is("(") && !code[first.full_name.begin - 2].is_fundamental_type())
    return false;
  return code.find({begin, qualifier}, {"=", "{"}) == qualifier || qualifier < first.position;
}

// Compilers mostly lay variables out in the order of the file or its reverse, those with a value apart from
// the rest. So this keeps a stray access from the next variable. Otherwise their alignment leaves a gap.
std::string margin_after(const source& code, token_range declaration) {
  const bool has_value = code.find(declaration, {"=", "{"}) != declaration.end;
  return " __attribute__((used)) static char cuguard_margin_" + std::to_string(declaration.end) + "[4096]" +
         (has_value ? " = {1};" : ";");
}

void register_declared(source& code, token_range variables, bool is_extern, bool is_watched) {
  const char* const is_managed = code.mentions(variables, "__cuguard_managed__") ? "true" : "false";
  if (is_watched && !is_extern && code.find(variables, {"constexpr"}) == variables.end)
    code.insert_after(variables.end, margin_after(code, variables));
  for (const declarator& variable : find_declarators(code, variables)) {
    const token_range rest{variable.position, code.find({variable.position, variables.end}, {","})};
    const bool is_definition = !is_extern || code.find(rest, {"=", "{"}) != rest.end;
    const bool is_reference = code[variable.full_name.begin - 1].is("&");
    if (!variable.is_named || variable.parameters || is_reference || !is_definition) continue;
    code.insert_after(variables.end, " [[maybe_unused]] static constexpr const void* cuguard_variable_" +
                                         std::to_string(variable.position) + " = &" +
                                         qualified("registered") + "<" + code.spell(variable.full_name) +
                                         ", " + is_managed + ">::entry;");
  }
}

// Returns the end of the declaration.
std::size_t rewrite_device_variables(source& code, const declaration& declared, bool is_watched) {
  const token_range variables{declared.begin, code.find({declared.begin, code.size()}, {";", "}"})};
  if (!code[variables.end].is(";")) {
    code.reject(variables.begin, "this declaration of a device variable has no ';'");
  } else if (!code.mentions(variables, "__cuguard_shared__")) {
    const token_range specifiers{variables.begin, find_declarator(code, variables).position};
    code.insert_before(variables.begin, cut_standard_attributes(code, specifiers));
    if (is_watched) code.insert_before(variables.begin, "__attribute__((aligned(512))) ");
    // No one declaration can register each instance of a template. They pass as static variables do.
    const bool is_extern = !declared.linkage.empty() || code.find(specifiers, {"extern"}) != specifiers.end;
    if (declared.template_parameters.empty()) register_declared(code, variables, is_extern, is_watched);
  }
  return variables.end;
}

}  // namespace

void register_device_variables(source& code, bool is_watched) {
  std::size_t handled_to = 0;  // One declaration may have two qualifiers.
  for (std::size_t marker = marker_position; marker + 2 < code.size(); ++marker) {
    if (!is_marker(code[marker])) continue;
    const std::size_t qualifier = marker - marker_position;
    for (std::size_t i = 0; i < qualifier_tokens; ++i) code.replace(qualifier + i, "");
    if (marker < handled_to) continue;
    const declaration declared = declaration_at(code, qualifier);
    if (qualifies_variable(code, declared.begin, qualifier))
      handled_to = rewrite_device_variables(code, declared, is_watched);
  }
}

}  // namespace cuguard::detail::emulator

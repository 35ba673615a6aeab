// C++ refuses a `case` label that lies in the scope of an initialised variable. nvcc only warns of it.
#include "rewriter/declarator.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

struct local_declaration {
  /// Up to the `;`.
  token_range tokens;
  std::vector<declarator> variables;
};

bool starts_statement_in_switch(const source& code, std::size_t index) {
  return code[index - 1].is_any({";", "{", "}", ":"});
}

bool may_start_local_declaration(const token& t) {
  return (t.is_word || t.is("::")) &&
         !t.is_any({"case", "default", "if", "else", "for", "while", "do", "switch", "return", "goto",
                    "throw", "delete", "new", "using", "namespace"});
}

// Those that no further braces enclose.
std::vector<local_declaration> declarations_in(const source& code, token_range statements) {
  std::vector<local_declaration> found;
  for (std::size_t i = statements.begin; i < statements.end; i = code.closer(i) + 1) {
    // The `:` of `a ? b : c * f(1)` ends no label.
    if (code[i].is("?")) i = code.find({i, statements.end}, {";"});
    if (!starts_statement_in_switch(code, i) || !may_start_local_declaration(code[i])) continue;
    const token_range tokens{i, code.find({i, statements.end}, {";"})};
    if (find_declarator(code, tokens).is_named) found.push_back({tokens, find_declarators(code, tokens)});
  }
  return found;
}

bool is_initialised(const source& code, const local_declaration& declared) {
  if (code.find(declared.tokens, {"static"}) != declared.tokens.end) return false;
  return std::any_of(declared.variables.begin(), declared.variables.end(), [&](const declarator& variable) {
    std::size_t next = variable.full_name.end;
    while (code[next].is("[")) next = code.closer(next) + 1;
    return variable.is_named && !variable.parameters && code[next].is_any({"=", "{", "("});
  });
}

bool is_used_in(const source& code, token_range range, const local_declaration& declared) {
  return std::any_of(declared.variables.begin(), declared.variables.end(), [&](const declarator& variable) {
    return variable.is_named && code.mentions(range, code[variable.position].text);
  });
}

// `int a = 1;` becomes `int a; a = 1;`. Other forms are left for the compiler to refuse.
void assign_instead(source& code, const local_declaration& declared) {
  const std::size_t name = declared.variables.front().position;
  const token_range type{declared.tokens.begin, name};
  const bool is_assignable =
      code[name - 1].is("*") || code.find(type, {"const", "constexpr", "auto", "&"}) == type.end;
  if (declared.variables.size() == 1 && code[name + 1].is("=") && is_assignable)
    code.insert_after(name, "; " + std::string(code[name].text));
}

// Braces end the scope before the next label, unless a later case needs one of the names.
void rewrite_case(source& code, token_range statements, token_range later_cases) {
  const std::vector<local_declaration> declarations = declarations_in(code, statements);
  const auto is_used_later = [&](const local_declaration& each) {
    return is_used_in(code, later_cases, each);
  };
  for (auto declared = declarations.begin(); declared != declarations.end(); ++declared) {
    if (!is_initialised(code, *declared)) continue;
    if (std::none_of(declared, declarations.end(), is_used_later)) {
      code.insert_before(declared->tokens.begin, "{ ");
      return code.insert_before(statements.end, "} ");
    }
    assign_instead(code, *declared);
  }
}

void rewrite_switch(source& code, token_range body) {
  for (std::size_t begin = body.begin;;) {
    const std::size_t label = code.find({begin, body.end}, {"case", "default"});
    if (label == body.end || !starts_statement_in_switch(code, label)) return;
    rewrite_case(code, {begin, label}, {label, body.end});
    begin = label + 1;
  }
}

}  // namespace

void rewrite_case_labels(source& code) {
  for (const device_function& function : find_device_functions(code)) {
    for (std::size_t i = function.body.begin; i < function.body.end; ++i) {
      if (!code[i].is("switch")) continue;
      const std::size_t brace = code.closer(i + 1) + 1;
      if (code[brace].is("{")) rewrite_switch(code, {brace + 1, code.closer(brace)});
    }
  }
}

}  // namespace cuguard::detail::emulator

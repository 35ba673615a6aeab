#include <functional>
#include <set>

#include "rewriter/declaration.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

struct shared_declaration {
  declaration head;
  /// Up to the `;`.
  token_range tokens;
  std::vector<declarator> variables;
  bool is_extern;
  scope place;

  token_range specifiers() const { return {tokens.begin, variables.front().position}; }
};

// nvcc gives each thread its own anonymous union, whatever the qualifier says.
bool is_anonymous(const source& code, token_range tokens) {
  const std::size_t brace = code.find(tokens, {"{"});
  return brace != tokens.end && !find_declarator(code, tokens).is_named &&
         find_declarator(code, tokens).position == tokens.end;
}

// What is wrong with the variables, or null.
const char* flaw_of(const source& code, const shared_declaration& shared, std::size_t marker) {
  if (!code[shared.tokens.end].is(";")) return "this declaration of a __shared__ variable has no ';'";
  if (code[shared.tokens.begin].is_any({"if", "else", "for", "while", "do", "switch"}) ||
      code[shared.tokens.begin - 1].is("("))
    return "a __shared__ variable must be declared by a statement of its own, within braces";
  if (shared.variables.size() > 1 && marker > shared.variables.front().position)
    return "__shared__ after a name qualifies that variable alone; declare it apart from the others";
  for (const declarator& variable : shared.variables) {
    if (!variable.is_named || variable.parameters) return "cannot find the name of this __shared__ variable";
    const token_range rest{variable.position, shared.tokens.end};
    if (code.find(rest, {"=", "{"}) != rest.end || code[variable.full_name.end].is("("))
      return "a __shared__ variable cannot have an initialiser";
  }
  return nullptr;
}

// Nothing, if the qualifier is rejected, or has no effect under nvcc either.
std::optional<shared_declaration> read_shared(source& code, std::size_t marker) {
  const declaration head = declaration_at(code, marker);
  const token_range tokens{head.begin, code.find({marker, code.size()}, {";", ")", "]", "}"})};
  if (code[tokens.end].is(")") || code.find(tokens, {"typedef"}) != tokens.end || is_in_class(code, marker)) {
    code.warn(marker, "__shared__ has no effect on a parameter, a member or a type");
    return std::nullopt;
  }
  if (is_anonymous(code, tokens)) {
    code.warn(
        marker,
        "__shared__ has no effect without a variable's name, as with nvcc, so the threads of a block do "
        "not share these members; write __shared__ union { ... } name;");
    return std::nullopt;
  }
  const bool is_extern = !head.linkage.empty() || code.find(tokens, {"extern"}) != tokens.end;
  shared_declaration shared{head, tokens, find_declarators(code, tokens), is_extern, scope_of(code, marker)};
  const char* const flaw = flaw_of(code, shared, marker);
  if (!flaw) return shared;
  code.reject(marker, flaw);
  return std::nullopt;
}

// Puts `keyword` first, in place of the declaration's own storage class.
void set_storage(source& code, const shared_declaration& shared, const std::string& keyword) {
  code.cut(shared.head.linkage);
  const std::size_t storage = code.find(shared.specifiers(), {"extern", "static"});
  if (storage != shared.specifiers().end) code.replace(storage, "");
  code.insert_before(shared.tokens.begin, keyword + " ");
}

// Removes the variables' attributes, and returns their alignments as `alignas`. Those of a class stay.
std::string cut_attributes(source& code, token_range tokens) {
  std::string alignments;
  bool belongs_to_class = false;
  for (std::size_t i = tokens.begin; i < tokens.end;) {
    const token_range attribute{i, after_attribute(code, i)};
    if (attribute.empty()) belongs_to_class = code[i].is_class_key() || code[i].is("{");
    i = std::max(attribute.end, code.closer(i) + 1);
    const bool is_standard = starts_standard_attribute(code, attribute.begin);
    if (attribute.empty() || (belongs_to_class && !(is_standard && code[attribute.begin - 1].is("}"))))
      continue;
    if (code.mentions(attribute, "vector_size")) continue;  // It is part of the type.
    for (std::size_t j = attribute.begin; j < attribute.end; ++j) {
      if (code[j].is_any({"alignas", "aligned", "__aligned__"}) && code[j + 1].is("("))
        alignments += " alignas" + code.spell({j + 1, code.closer(j + 1) + 1});
    }
    for (std::size_t j = attribute.begin; j < attribute.end; ++j) code.replace(j, "");
  }
  return alignments;
}

// The name becomes a reference, which `decltype(name)` must not show.
void keep_declared_type(source& code, const shared_declaration& shared, const std::string& name) {
  const std::size_t end = shared.place.block ? code.closer(*shared.place.block) : code.size();
  for (std::size_t i = shared.tokens.end; i < end; ++i) {
    if (code[i].is("decltype") && code[i + 2].is(name) && code[i + 3].is(")"))
      code.replace(i + 2, qualified("unreferenced") + "<decltype(" + name + ")>::value");
  }
}

// An `extern` declaration may be repeated, but the definition that it becomes may not: a repeat gets a new
// name.
void make_references(source& code, const shared_declaration& shared, std::set<std::string>& bound) {
  cut_attributes(code, shared.tokens);
  set_storage(code, shared, "[[maybe_unused]] static");
  for (const declarator& variable : shared.variables) {
    const std::string name(code[variable.position].text);
    const std::string full_name = shared.place.namespaces + name;
    const bool is_repeat = !bound.insert(std::to_string(shared.place.block.value_or(0)) + full_name).second;
    code.replace(variable.position,
                 "(&" + (is_repeat ? "cuguard_repeated_" + std::to_string(variable.position) : name) + ")");
    keep_declared_type(code, shared, name);
    // Each instance of a template has a lambda of its own.
    const std::string key =
        shared.head.template_parameters.empty()
            ? "::std::index_sequence<" + std::to_string(std::hash<std::string>{}(full_name)) + "u>{}"
            : "[] {}";
    code.insert_before(
        code.find({variable.position, shared.tokens.end}, {","}),
        " = " +
            qualified("shared_binding").append("(").append(key).append(", \"").append(name).append("\")"));
  }
}

void make_static(source& code, const shared_declaration& shared) {
  set_storage(code, shared, cut_standard_attributes(code, shared.specifiers()) + "static");
  std::string list;
  for (const declarator& variable : shared.variables)
    list.append(list.empty() ? "" : ", ").append(code[variable.position].text);
  code.insert_after(shared.tokens.end, " [[maybe_unused]] static const bool cuguard_shared_" +
                                           std::string(code[shared.variables.front().position].text) + " = " +
                                           qualified("register_shared") + "(" + list + ");");
}

std::string lone_definition(const std::string& name, const std::string& storage,
                            const std::string& alignments) {
  const std::string type = qualified("lone_shared") + "<" + storage + "_type>";
  return " alignas(" + type + ")" + alignments + " static " + type + " " + storage +
         "; [[maybe_unused]] static constexpr " + storage + "_type& " + name + " = " + storage +
         ".value; [[maybe_unused]] static const bool " + storage + "_enrolled = " + storage + ".enrol(\"" +
         name + "\");";
}

// The declaration becomes a `typedef`, from which each variable is defined after it.
void make_lone(source& code, const shared_declaration& shared) {
  const std::string alignments = cut_attributes(code, shared.tokens);
  set_storage(code, shared, "typedef");
  // In a template, g++ would warn that the typedef of an unnamed class shadows itself.
  const std::size_t body = code.find(shared.tokens, {"{"});
  if (body != shared.tokens.end && (code[body - 1].is_class_key() || code[body - 1].is(")")))
    code.insert_before(body, " cuguard_class_" + std::to_string(body));
  for (const declarator& variable : shared.variables) {
    const std::string name(code[variable.position].text);
    const std::string storage = "cuguard_shared_" + std::to_string(variable.position);
    code.replace(variable.position, storage + "_type");
    // As in `__shared__ int a[4], b[sizeof a];`.
    for (std::size_t i = variable.position + 1; i < shared.tokens.end; ++i) {
      if (code[i].is(name) && !code[i - 1].is_any({".", "->", "::"}))
        code.replace(i, "::std::declval<" + storage + "_type&>()");
    }
    keep_declared_type(code, shared, name);
    code.insert_after(shared.tokens.end, lone_definition(name, storage, alignments));
  }
}

}  // namespace

void rewrite_shared_variables(source& code, bool is_watched) {
  std::vector<shared_declaration> declarations;
  std::set<std::string> extern_names;
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (!code[marker].is("__cuguard_shared__")) continue;
    code.replace(marker, "");
    if (!declarations.empty() && marker < declarations.back().tokens.end) continue;
    const std::optional<shared_declaration> shared = read_shared(code, marker);
    if (!shared) continue;
    declarations.push_back(*shared);
    for (const declarator& variable : shared->variables) {
      if (shared->is_extern) extern_names.insert(shared->place.namespaces + code.spell(variable.full_name));
    }
  }

  std::set<std::string> bound;
  for (const shared_declaration& shared : declarations) {
    const auto is_declared_extern = [&](const declarator& variable) {
      return !shared.place.block &&
             extern_names.count(shared.place.namespaces + code.spell(variable.full_name)) != 0;
    };
    if (shared.is_extern || !shared.head.template_parameters.empty() ||
        std::any_of(shared.variables.begin(), shared.variables.end(), is_declared_extern)) {
      make_references(code, shared, bound);
    } else {
      (is_watched ? make_lone : make_static)(code, shared);
    }
  }
}

}  // namespace cuguard::detail::emulator

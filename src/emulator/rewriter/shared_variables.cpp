#include <set>

#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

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

void make_static(source& code, token_range declaration, const std::vector<std::size_t>& names) {
  std::string list;
  for (const std::size_t name : names) list.append(list.empty() ? "" : ", ").append(code[name].text);
  code.insert_after(declaration.end, " [[maybe_unused]] static const bool cuguard_shared_" +
                                         std::to_string(declaration.end) + " = " +
                                         qualified("register_shared") + "(" + list + ");");
}

std::string lone_definition(const std::string& name, const std::string& storage) {
  return " static " + qualified("lone_shared") + "<" + storage + "_type> " + storage +
         "; [[maybe_unused]] static constexpr auto& " + name + " = " + storage +
         ".value; [[maybe_unused]] static const bool " + storage + "_enrolled = " + storage + ".enrol(\"" +
         name + "\");";
}

// The declaration becomes a `typedef`, without the alignment that `lone_shared` has anyway.
void make_lone(source& code, token_range declaration, const std::vector<std::size_t>& names) {
  for (std::size_t i = declaration.begin; i < declaration.end; i = code.closer(i) + 1) {
    if (!is_attribute_keyword(code[i]) || code[i - 1].is_any({"struct", "class", "union"})) continue;
    for (std::size_t j = code.closer(i + 1); j >= i; --j) code.replace(j, "");
  }
  for (const std::size_t name : names) {
    const std::string text(code[name].text);
    const std::string storage = "cuguard_shared_" + std::to_string(name);
    code.replace(name, storage + "_type");
    code.insert_after(declaration.end, lone_definition(text, storage));
  }
}

}  // namespace

void rewrite_shared_variables(source& code, bool is_watched) {
  std::set<std::string> bound;
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (!code[marker].is("__cuguard_shared__")) continue;
    const token_range declaration{start_of_declaration(code, marker),
                                  code.find({marker, code.size()}, {";"})};
    if (declaration.end == code.size()) continue;
    const std::size_t storage = code.find(declaration, {"extern", "static"});
    const bool is_dynamic = code[storage].is("extern");

    std::vector<std::size_t> names;
    for (const token_range part : code.split(declaration)) {
      const std::size_t name = name_in(code, part, part.begin == declaration.begin);
      if (code.find(part, {"="}) != part.end) {
        code.reject(declaration.begin, "a __shared__ variable cannot have an initialiser");
      }
      if (name == part.end) continue;
      if (is_dynamic) bind_to_dynamic_memory(code, name, part.end, bound);
      names.push_back(name);
    }
    const bool is_lone = is_watched && !is_dynamic && !names.empty();
    code.replace(marker, "");
    code.replace(storage == declaration.end ? marker : storage, is_lone ? "typedef" : "static");
    if (!is_dynamic) (is_lone ? make_lone : make_static)(code, declaration, names);
  }
}

}  // namespace cuguard::detail::emulator

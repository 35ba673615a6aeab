#include <cstdint>

#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

struct kernel_definition {
  token_range template_parameters;
  token_range name;
  token_range parameters;
  std::size_t body;
  std::string max_threads;
};

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

token_range template_parameters_before(const source& code, std::size_t marker) {
  for (std::size_t i = marker; i-- > 0;) {
    if (code[i].is_any({";", "{", "}"})) break;
    const std::size_t open = code.opener(i);
    if (code[i].is(">") && code[open - 1].is("template")) return {open + 1, i};
    i = open;
  }
  return {marker, marker};
}

// The bracket that opens the parameter list.
std::size_t parameters_after(const source& code, std::size_t marker) {
  std::size_t open = code.find({marker, code.size()}, {"(", ";"});
  while (is_attribute_keyword(code[open - 1]))
    open = code.find({code.closer(open) + 1, code.size()}, {"(", ";"});
  return open;
}

token_range name_before(const source& code, std::size_t end) {
  std::size_t begin = code.opener(end - 1);
  if (code[begin].is("<")) --begin;
  while (code[begin - 1].is("::")) begin -= code[begin - 2].is_word && !code[begin - 2].is("void") ? 2U : 1U;
  return {begin, end};
}

// The prologue has to mention every parameter, so those without a name get one.
std::string ensure_name(source& code, const declarator& declared) {
  if (declared.is_named) return std::string(code[declared.position].text);
  std::string name = "cuguard_unnamed_" + std::to_string(declared.position);
  code.insert_before(declared.position, " " + name + " ");
  return name;
}

// How the kernel's body can name the kernel: `name`, or `name<T, N>`.
std::string own_name(source& code, const kernel_definition& kernel) {
  std::string arguments;
  for (const token_range parameter : code.split(kernel.template_parameters)) {
    const declarator declared = find_template_declarator(code, parameter);
    append(arguments, ensure_name(code, declared) + (declared.is_pack ? "..." : ""));
    if (declared.is_pack) break;  // Whatever follows a pack is deduced or has a default.
  }
  return code.spell(kernel.name) + (arguments.empty() ? "" : "<" + arguments + ">");
}

// The first argument of the `__launch_bounds__` that stands before the parameters, or 0.
std::string max_threads_before(const source& code, std::size_t parameters) {
  for (std::size_t i = parameters; i > 0 && !code[i - 1].is_any({";", "{", "}"}); i = code.opener(i - 1)) {
    if (!code[i - 1].is("__cuguard_launch_bounds__")) continue;
    const std::size_t close = code.closer(i);
    return "static_cast<unsigned>(" + code.spell({i + 1, code.find({i + 1, close}, {","})}) + ")";
  }
  return "0";
}

// Whether the kernel keeps the value of a parameter, as in `out[i] = name;`, with or without a cast.
bool is_stored(const source& code, std::size_t body, std::string_view name) {
  const std::size_t end = code.closer(body);
  for (std::size_t i = body; i < end; ++i) {
    if (!code[i].is(name) || code[i - 1].is("*") || code[i + 1].is_any({"[", "->"})) continue;
    std::size_t before = i - 1;
    if (code[before].is("(") && code[before - 1].is(">")) before = code.opener(before - 1) - 2;
    if (code[before].is(")")) before = code.opener(before) - 1;
    const bool writes_memory =
        code[before - 1].is("]") || code[before - 2].is_any({".", "->"}) ||
        (code[before - 2].is("*") && code[before - 3].is_any({";", "{", "}", ")", "else"}));
    if (code[before].is("=") && writes_memory) return true;
  }
  return false;
}

// g++ leaves the `__restrict__` of a pack in the function's type, where no other compiler has it.
void unrestrict_packs(source& code, token_range parameters) {
  for (std::size_t i = parameters.begin; i < parameters.end; ++i) {
    if (code[i].is_any({"__restrict__", "__restrict"}) && code[i + 1].is("...")) code.replace(i, "");
  }
}

void add_prologue(source& code, const kernel_definition& kernel) {
  std::string types;
  std::string arguments = qualified("file_default_stream()");
  std::string aliases;
  std::uint64_t stored = 0;
  std::uint64_t bit = 1;
  for (const token_range parameter : code.split(kernel.parameters)) {
    if (code.spell(parameter) == "void") break;
    const declarator declared = find_declarator(code, parameter);
    std::string name = ensure_name(code, declared);
    if (is_stored(code, kernel.body, name)) stored |= bit;
    bit <<= 1;
    if (code[kernel.name.begin].is(name)) {
      // In `scale(float* x, float scale)` the parameter must not hide the kernel until the prologue is over.
      aliases.append(" [[maybe_unused]] auto& ").append(name).append(" = cuguard_namesake;");
      name = "cuguard_namesake";
      code.replace(declared.position, name);
    }
    const char* const expansion = declared.is_pack ? "..." : "";
    append(types, qualified("parameter_type") + "<decltype(" + name + ")>" + expansion);
    append(arguments, name + expansion);
  }
  const std::string entry = qualified("kernel_entry") + "<void(" + types + "), &" + own_name(code, kernel) +
                            ", " + kernel.max_threads + ", " + std::to_string(stored) + "u>";
  code.insert_after(kernel.body, " if (!" + qualified("in_kernel()") + ") { return " + entry + "::launch(" +
                                     arguments + "); }" + aliases);
}

}  // namespace

void rewrite_kernels(source& code) {
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (code[marker].is("__cuguard_launch_bounds__")) {
      for (std::size_t i = code.closer(marker + 1); i >= marker; --i) code.replace(i, "");
    }
    if (code[marker].is("__cuguard_host__")) code.replace(marker, "");
    if (!code[marker].is("__cuguard_global__")) continue;
    code.replace(marker, "");
    const std::size_t open = parameters_after(code, marker);
    if (!code[open].is("(")) continue;
    const std::size_t close = code.closer(open);
    unrestrict_packs(code, {open + 1, close});
    const std::size_t body = code.find({close + 1, code.size()}, {"{", ";"});
    if (!code[body].is("{")) continue;
    add_prologue(code, {template_parameters_before(code, marker),
                        name_before(code, open),
                        {open + 1, close},
                        body,
                        max_threads_before(code, open)});
  }
}

}  // namespace cuguard::detail::emulator

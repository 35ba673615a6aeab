#include <cstdint>

#include "rewriter/declaration.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

struct kernel_definition {
  token_range template_parameters;
  token_range name;
  token_range parameters;
  std::size_t body;
  /// The first argument of its `__launch_bounds__`, or nothing.
  token_range max_threads;
};

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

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

token_range max_threads_in(const source& code, token_range head) {
  const std::size_t bounds = code.find(head, {"__cuguard_launch_bounds__"});
  if (bounds == head.end) return {bounds, bounds};
  return {bounds + 2, code.find({bounds + 2, code.closer(bounds + 1)}, {","})};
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
    if (!declared.is_pack && (code.mentions(kernel.name, name) || code.mentions(kernel.max_threads, name))) {
      // In `scale(float* x, float scale)` the parameter must not hide the kernel until the prologue is over.
      const std::string stand_in = "cuguard_namesake_" + name;
      aliases.append(" [[maybe_unused]] auto& ").append(name).append(" = ").append(stand_in).append(";");
      name = stand_in;
      code.replace(declared.position, name);
    }
    const char* const expansion = declared.is_pack ? "..." : "";
    append(types, qualified("parameter_type") + "<decltype(" + name + ")>" + expansion);
    append(arguments, name + expansion);
  }
  const std::string max_threads =
      kernel.max_threads.empty() ? "0" : "static_cast<unsigned>(" + code.spell(kernel.max_threads) + ")";
  const std::string entry = qualified("kernel_entry") + "<void(" + types + "), &" + own_name(code, kernel) +
                            ", " + max_threads + ", " + std::to_string(stored) + "u>";
  code.insert_after(kernel.body, " if (!" + qualified("in_kernel()") + ") { return " + entry + "::launch(" +
                                     arguments + "); }" + aliases);
}

// What keeps a function from being a kernel, or null. nvcc refuses these too.
const char* flaw_of(const source& code, token_range head, const declarator& function,
                    token_range parameters) {
  const token_range specifiers{head.begin, function.position};
  if (code.find(head, {"try"}) != head.end) return "a kernel cannot have a try block";
  if (code.find(specifiers, {"static", "friend"}) == specifiers.end && is_in_class(code, head.begin))
    return "a kernel cannot be a member function";
  for (std::size_t i = specifiers.begin; i < specifiers.end; i = code.closer(i) + 1) {
    if (code[i].is("*") || (code[i].is_fundamental_type() && !code[i].is_any({"void", "auto"})))
      return "a kernel must return void";
  }
  const std::size_t last = parameters.end - 1;
  if (code[last].is("...") && code[last - 1].is_any({",", "("}))
    return "a kernel cannot take C's variable arguments";
  return nullptr;
}

// Whether all of a parameter was understood: what follows its name must be able to continue a declarator.
bool is_readable(const source& code, token_range parameter, const declarator& declared) {
  const std::size_t next = declared.is_named ? declared.full_name.end : declared.position;
  if (parameter.empty() || next == parameter.begin) return false;
  return next == parameter.end || code[next].is_any({"=", "(", ")", "["}) || is_attribute_keyword(code[next]);
}

bool reject_unreadable(source& code, token_range parameters, decltype(find_declarator)& read) {
  for (const token_range parameter : code.split(parameters)) {
    if (is_readable(code, parameter, read(code, parameter))) continue;
    code.reject(parameter.begin,
                "cannot read the kernel's parameter '" + code.spell(parameter) + "'" + angle_advice);
    return true;
  }
  return false;
}

void rewrite_kernel(source& code, std::size_t marker) {
  const declaration declared = declaration_at(code, marker);
  const token_range head{declared.begin, body_after(code, marker)};
  const bool is_definition = code[head.end].is("{");
  const declarator function = find_declarator(code, head);
  if (!function.parameters) {
    // Without a body there is nothing to add, so the compiler may make of it what it can.
    if (is_definition)
      code.reject(marker, std::string("cannot find the name and parameters of this kernel") + angle_advice);
    return;
  }
  code.insert_before(head.begin, cut_standard_attributes(code, {head.begin, function.position}));
  const token_range parameters{*function.parameters + 1, code.closer(*function.parameters)};
  unrestrict_packs(code, parameters);
  if (!is_definition) return;
  if (const char* const flaw = flaw_of(code, head, function, parameters)) return code.reject(marker, flaw);
  if (reject_unreadable(code, declared.template_parameters, find_template_declarator) ||
      reject_unreadable(code, parameters, find_declarator))
    return;
  add_prologue(code, {declared.template_parameters, function.full_name, parameters, head.end,
                      max_threads_in(code, head)});
}

}  // namespace

void rewrite_kernels(source& code) {
  for (const std::size_t begin : find_unmarked_kernels(code)) rewrite_kernel(code, begin);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].is("__cuguard_global__")) rewrite_kernel(code, i);
    if (code[i].is_any({"__cuguard_global__", "__cuguard_host__"})) code.replace(i, "");
    if (!code[i].is("__cuguard_launch_bounds__")) continue;
    for (std::size_t j = i; j < after_attribute(code, i); ++j) code.replace(j, "");
  }
}

}  // namespace cuguard::detail::emulator

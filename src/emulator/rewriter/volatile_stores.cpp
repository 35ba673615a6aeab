#include <optional>

#include "rewriter/passes.hpp"
#include "rewriter/volatile_names.hpp"

namespace cuguard::detail::emulator {
namespace {

// If the name starts a statement such as `name[i] = x` or `name[i][j] += x`, where its `=` is.
std::optional<std::size_t> find_assignment(const source& code, std::size_t name) {
  if (!code[name - 1].is_any({";", "{", "}", ")", ":", "=", "else"}) || !code[name + 1].is("["))
    return std::nullopt;
  std::size_t next = name + 1;
  while (code[next].is("[")) next = code.closer(next) + 1;
  if (code[next].is(".")) next += 2;
  if (code[next].is_any({"+", "-", "*", "/", "%", "&", "|", "^"})) ++next;
  return code[next].is_any({"=", "<<=", ">>="}) ? std::optional(next) : std::nullopt;
}

bool starts_statement(const source& code, std::size_t index) {
  return code[index - 1].is_any({";", "{", "}"});
}

// Whether the statement at `index` is `__syncthreads();` or `__syncwarp();`.
bool is_barrier(const source& code, std::size_t index) {
  return code[index].is_any({"__syncthreads", "__syncwarp"}) && code[index + 2].is(")") &&
         code[index + 3].is(";") && starts_statement(code, index);
}

// Whether a barrier comes straight after `statement`, or after the `if` statements that it ends.
bool is_before_barrier(const source& code, token_range statement) {
  for (;;) {
    const std::size_t keyword = code.opener(statement.begin - 1) - 1;
    if (code[statement.begin - 1].is(")") && code[keyword].is("if")) statement.begin = keyword;
    if (!starts_statement(code, statement.begin)) return false;
    if (!code[statement.end].is("}")) return is_barrier(code, statement.end);
    statement = {code.opener(statement.end), statement.end + 1};
    if (!code[statement.begin].is("{")) return false;
  }
}

bool may_read_array(const source& code, token_range expression) {
  for (std::size_t i = expression.begin; i < expression.end; ++i) {
    if (code[i].is_any({"[", "(", "*", "->"})) return true;
  }
  return false;
}

// A barrier beside the store already keeps the lanes in step on that side, and saves a switch of threads.
std::string guard_for(const source& code, std::size_t name, std::size_t assignment, token_range body) {
  const std::size_t end = code.find({assignment, body.end}, {";", ","});
  const bool is_alone = code[end].is(";");
  const std::size_t subscript_end = code.closer(name + 1);
  const bool follows_barrier = is_alone && is_barrier(code, name - 4) &&
                               !may_read_array(code, {name + 2, subscript_end}) &&
                               !may_read_array(code, {subscript_end + 1, end});
  const bool precedes_barrier = is_alone && is_before_barrier(code, {name, end + 1});
  const auto spell = [](bool value) { return value ? ", true" : ", false"; };
  return qualified("lockstep_store(") + std::to_string(name) + spell(!follows_barrier) +
         spell(!precedes_barrier) + ")";
}

}  // namespace

void rewrite_volatile_stores(source& code) {
  for (const device_function& function : find_device_functions(code)) {
    const volatile_names names(code, function);
    for (std::size_t i = function.body.begin; i < function.body.end; ++i) {
      if (const auto assignment = names.is_use(i) ? find_assignment(code, i) : std::nullopt) {
        code.insert_before(i, "(" + guard_for(code, i, *assignment, function.body) + ", ");
        code.insert_after(i, ")");
      }
    }
  }
}

}  // namespace cuguard::detail::emulator

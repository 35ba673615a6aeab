#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"
#include "rewriter/volatile_names.hpp"

namespace cuguard::detail::emulator {
namespace {

std::string hook() { return qualified("note_loop_turn()"); }

bool declares_variable(const source& code, token_range condition) {
  const declarator declared = find_declarator(code, condition);
  return declared.is_named && code[declared.position + 1].is("=") &&
         (code[declared.position - 1].is_word || code[declared.position - 1].is_any({"*", "&", ">"}));
}

void rewrite_while(source& code, std::size_t keyword, token_range condition) {
  if (condition.end == condition.begin + 1 && code[condition.begin].is_any({"0", "false"})) return;
  const bool may_end_do_loop = code[condition.end + 1].is(";") && !declares_variable(code, condition);
  if (may_end_do_loop) {
    code.insert_after(condition.begin - 1, hook() + ", ");
  } else {
    // A `for` loop takes a declaration as its condition too, and has a place for the hook.
    code.replace(keyword, "for");
    code.insert_after(condition.begin - 1, "; ");
    code.insert_before(condition.end, "; " + hook());
  }
}

std::size_t next_semicolon(const source& code, token_range range) {
  while (range.begin < range.end && !code[range.begin].is(";")) range.begin = code.closer(range.begin) + 1;
  return range.begin;
}

bool compares_order(const source& code, token_range condition) {
  for (std::size_t i = condition.begin; i < condition.end; ++i) {
    if (code[i].is_any({"<", "<=", ">", ">="})) return true;
  }
  return false;
}

bool uses_volatile(const source& code, token_range range, const volatile_names& names) {
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (code[i].is("volatile") || names.is_use(i)) return true;
  }
  return false;
}

void rewrite_for(source& code, token_range header, const volatile_names& names) {
  const std::size_t first = next_semicolon(code, header);
  const std::size_t second = next_semicolon(code, {first + 1, header.end});
  if (second >= header.end) return;  // A loop over a range.
  const bool has_step = second + 1 != header.end;
  const bool is_counted = has_step && compares_order(code, {first + 1, second}) &&
                          !uses_volatile(code, {first + 1, header.end}, names);
  if (is_counted) return;
  code.insert_after(second, hook() + (has_step ? ", " : ""));
}

// Only a jump back can make a loop.
void rewrite_goto(source& code, std::size_t keyword, token_range body) {
  if (!code[keyword + 2].is(";")) return;
  for (std::size_t i = body.begin; i < keyword; ++i) {
    if (!code[i].is(code[keyword + 1].text) || !code[i + 1].is(":")) continue;
    code.insert_before(keyword, "{ " + hook() + "; ");
    return code.insert_after(keyword + 2, " }");
  }
}

}  // namespace

void rewrite_loops(source& code) {
  for (const device_function& function : find_device_functions(code)) {
    const volatile_names names(code, function);
    for (std::size_t i = function.body.begin; i < function.body.end; ++i) {
      if (code[i].is("goto")) rewrite_goto(code, i, function.body);
      if (!code[i].is_any({"while", "for"}) || !code[i + 1].is("(")) continue;
      const token_range header{i + 2, code.closer(i + 1)};
      if (code[i].is("while")) {
        rewrite_while(code, i, header);
      } else {
        rewrite_for(code, header, names);
      }
    }
  }
}

}  // namespace cuguard::detail::emulator

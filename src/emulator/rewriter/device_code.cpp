#include "rewriter/device_code.hpp"

namespace cuguard::detail::emulator {
namespace {

// The brace that opens the body, or a token that shows the declaration to have none.
std::size_t body_after(const source& code, std::size_t marker) {
  bool is_in_initialisers = false;
  for (std::size_t i = marker; i < code.size(); ++i) {
    const token t = code[i];
    if (t.is_any({";", "}"})) return i;
    if (t.is(":")) is_in_initialisers = true;
    const bool initialises_member = is_in_initialisers && (code[i - 1].is_word || code[i - 1].is(">"));
    if (t.is("{") && !initialises_member) return i;
    if (!t.is("<")) i = code.closer(i);  // A `<` may be the name of an operator.
  }
  return code.size();
}

bool is_marked_host(const source& code, std::size_t body) {
  for (std::size_t i = body; i > 0 && !code[i - 1].is_any({";", "{", "}"}); --i) {
    if (code[i - 1].is("__cuguard_host__")) return true;
  }
  return false;
}

}  // namespace

std::vector<device_function> find_device_functions(const source& code) {
  std::vector<device_function> found;
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (!code[marker].is_any({"__cuguard_global__", "__cuguard_device__"})) continue;
    const std::size_t open = body_after(code, marker);
    if (!code[open].is("{")) continue;
    const std::size_t close = code.closer(open);
    found.push_back({{marker, open}, {open, close + 1}, is_marked_host(code, open)});
    marker = close;
  }
  return found;
}

}  // namespace cuguard::detail::emulator

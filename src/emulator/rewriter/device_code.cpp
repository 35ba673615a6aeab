#include "rewriter/device_code.hpp"

namespace cuguard::detail::emulator {

std::size_t body_after(const source& code, std::size_t marker) {
  bool is_in_initialisers = false;
  for (std::size_t i = marker; i < code.size(); i = code.closer(i) + 1) {
    const token t = code[i];
    if (t.is_any({";", "}"})) return i;
    if (t.is(":")) is_in_initialisers = true;
    if (!t.is("{")) continue;
    const bool initialises_member = is_in_initialisers && (code[i - 1].is_word || code[i - 1].is(">"));
    const bool is_requirement =
        code[i - 1].is("requires") || (code[code.opener(i - 1) - 1].is("requires") &&
                                       code[code.opener(i - 1) - 2].is_any({"requires", "&", "|"}));
    if (!initialises_member && !is_requirement) return i;
  }
  return code.size();
}

namespace {

bool is_marked_host(const source& code, std::size_t body) {
  for (std::size_t i = body; i > 0 && !code[i - 1].is_any({";", "{", "}"}); --i) {
    if (code[i - 1].is("__cuguard_host__")) return true;
  }
  return false;
}

}  // namespace

std::vector<device_function> find_device_functions(const source& code) {
  const std::set<std::size_t> unmarked = find_unmarked_kernels(code);
  std::vector<device_function> found;
  for (std::size_t marker = 0; marker < code.size(); ++marker) {
    if (!code[marker].is_any({"__cuguard_global__", "__cuguard_device__"}) && unmarked.count(marker) == 0)
      continue;
    const std::size_t open = body_after(code, marker);
    if (!code[open].is("{")) continue;
    const std::size_t close = code.closer(open);
    found.push_back({{marker, open}, {open, close + 1}, is_marked_host(code, open)});
    marker = close;
  }
  return found;
}

}  // namespace cuguard::detail::emulator

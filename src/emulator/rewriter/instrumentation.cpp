#include "rewriter/instrumentation.hpp"

namespace cuguard::detail::emulator {
namespace {

std::vector<std::string> access_hooks() {
  std::vector<std::string> hooks = {
      "init",       "func_entry",  "func_exit",           "vptr_read",           "vptr_update",
      "read_range", "write_range", "atomic_thread_fence", "atomic_signal_fence", "memcpy",
      "memmove",    "memset",      "ignore_thread_begin", "ignore_thread_end"};
  for (const int bytes : {1, 2, 4, 8, 16}) {
    for (const char* access : {"read", "write", "volatile_read", "volatile_write"}) {
      hooks.push_back(access + std::to_string(bytes));
      hooks.push_back("unaligned_" + hooks.back());
    }
    for (const char* operation :
         {"load", "store", "exchange", "fetch_add", "fetch_sub", "fetch_and", "fetch_or", "fetch_xor",
          "fetch_nand", "compare_exchange_strong", "compare_exchange_weak", "compare_exchange_val"}) {
      hooks.push_back("atomic" + std::to_string(8 * bytes) + "_" + operation);
    }
  }
  return hooks;
}

// Whether the file has a body for that global function, other than the placement forms of `new`.
bool defines(const source& code, std::string_view name) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].is("{") && !code[i - 2].is("extern")) i = code.closer(i);
    if (!code[i].is(name) || !code[i - 1].is_any({"*", "operator"}) || code[i - 2].is("::")) continue;
    const std::size_t open = code[i + 1].is("[") ? i + 3 : i + 1;
    const std::size_t close = code.closer(open);
    const bool is_placement = name == "new" && code.find({open + 1, close}, {","}) != close;
    if (code[open].is("(") && !is_placement && code[code.find({close + 1, code.size()}, {"{", ";"})].is("{"))
      return true;
  }
  return false;
}

// Under their own names the hooks would collide with those of a real sanitizer elsewhere in the process.
std::string redirections(const source& code, bool checks_arithmetic) {
  std::string text;
  const auto redirect = [&](const std::string& symbol, const std::string& hook) {
    text += ".set " + symbol + ", cuguard_hook_" + hook + "\\n";
  };
  constexpr std::string_view unaligned = "unaligned_";
  for (const std::string& hook : access_hooks())
    redirect("__tsan_" + hook,
             hook.compare(0, unaligned.size(), unaligned) == 0 ? hook.substr(unaligned.size()) : hook);
  for (const char* function : {"memcpy", "memmove", "memset", "malloc"}) {
    if (!defines(code, function)) redirect(function, function);
  }
  if (!defines(code, "new")) {
    redirect("_Znwm", "new");
    redirect("_Znam", "new_array");
  }
  if (checks_arithmetic) {
    for (const std::string handler : {"out_of_bounds", "shift_out_of_bounds", "type_mismatch_v1"})
      redirect("__ubsan_handle_" + handler, handler);
  }
  return "__asm__(\"" + text + "\");";
}

void append(command_line& options, const command_line& more) {
  options.insert(options.end(), more.begin(), more.end());
}

// Beyond the hooks, these keep each access on its own line, and each caller on the stack.
command_line options_for(bool is_clang, bool checks_arithmetic) {
  command_line options = {"-fsanitize=thread",
                          "-fno-lto",
                          "-fno-plt",
                          "-fno-optimize-sibling-calls",
                          "-fno-builtin-memcpy",
                          "-fno-builtin-memmove",
                          "-fno-builtin-memset",
                          "-fno-tree-vectorize"};
  if (is_clang) {
    append(options, {"-fno-slp-vectorize", "-Wno-unused-command-line-argument"});
    for (const char* option :
         {"-tsan-distinguish-volatile", "-tsan-instrument-read-before-write", "-enable-tail-merge=0",
          "-simplifycfg-sink-common=0", "-simplifycfg-hoist-common=0"})
      append(options, {"-mllvm", option});
  } else {
    append(options, {"--param=tsan-distinguish-volatile=1", "-Wno-tsan", "-fno-tree-pre",
                     "-fno-code-hoisting", "-fno-tree-sink", "-fno-tree-loop-im", "-fno-tree-cselim",
                     "-fno-hoist-adjacent-loads", "-fno-tree-tail-merge", "-fno-crossjumping", "-fno-ipa-icf",
                     // With the hooks in place, g++ warns of paths that no run takes.
                     "-Wno-maybe-uninitialized", "-Wno-array-bounds", "-Wno-stringop-overflow",
                     "-Wno-stringop-overread"});
  }
  if (checks_arithmetic)
    options.push_back(std::string("-fsanitize=shift-exponent,alignment,") +
                      (is_clang ? "array-bounds" : "bounds-strict"));
  return options;
}

}  // namespace

command_line instrument(source& code, const compile_command& command) {
  std::size_t marker = 0;
  while (marker < code.size() &&
         !code[marker].is_any({"__cuguard_watched_by_gcc__", "__cuguard_watched_by_clang__"}))
    ++marker;
  if (marker == code.size()) return {};
  // A user who asks for UndefinedBehaviorSanitizer keeps its handlers.
  const bool checks_arithmetic = !command.has_option_starting("-fsanitize=");
  code.replace(marker, redirections(code, checks_arithmetic));
  return options_for(code[marker].is("__cuguard_watched_by_clang__"), checks_arithmetic);
}

}  // namespace cuguard::detail::emulator

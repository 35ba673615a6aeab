#include "rewriter/tolerance.hpp"

namespace cuguard::detail::emulator {

command_line tolerate_as_nvcc(source& code, const compile_command& command) {
  std::size_t marker = 0;
  while (marker < code.size() && !code[marker].is("__cuguard_compiled_by_clang__")) ++marker;
  const bool is_clang = marker != code.size();
  if (is_clang) code.replace(marker, "");

  // nvcc only warns of `int a[] = {1u << 31}`, and takes `register`.
  command_line options = {std::string(allow_type_punning), "-Wno-narrowing", "-Wno-register"};
  // g++ would cut short a loop that runs from one row of an array into the next, and drop the stores to an
  // object that come before its constructor.
  if (!is_clang) options.insert(options.end(), {"-fno-aggressive-loop-optimizations", "-fno-lifetime-dse"});
  // A user who asks for a sanitizer wants to hear of the rest.
  if (command.has_option_starting("-fsanitize=")) return options;

  options.emplace_back("-fwrapv");
  // A function that ends without its `return` must still return. g++ has no option for that, but it stops
  // taking such an end for unreachable while it checks `__builtin_unreachable`.
  options.emplace_back(is_clang ? "-fno-strict-return" : "-fsanitize=unreachable");
  if (!is_clang && code.size() != 0)
    code.insert_before(0, "__asm__(\".set __ubsan_handle_builtin_unreachable, abort\"); ");
  return options;
}

}  // namespace cuguard::detail::emulator

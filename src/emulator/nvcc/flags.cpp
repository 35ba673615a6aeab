#include "nvcc/flags.hpp"

#include <algorithm>

#include "nvcc/words.hpp"
#include "rewriter/tolerance.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

namespace fs = std::filesystem;

bool is_clang(const std::string& compiler) {
  std::error_code not_a_path;
  const fs::path names = fs::path(compiler).filename() / fs::canonical(compiler, not_a_path).filename();
  return names.string().find("clang") != std::string::npos;
}

// Kernels and host code share one compilation, so -G, which is for kernels, decides for the whole file.
command_line kernel_debugging(language kind, const request& wanted) {
  if (kind != language::cuda || !wanted.debugs_kernels) return {};
  return wanted.optimizes_debugged_kernels ? command_line{"-g"} : command_line{"-g", "-O0"};
}

// Unless it is told to, nvcc does not optimise host code, where a function that lacks its `return` then
// returns all the same. The rewriter sees to that for .cu files, by the same means.
command_line tolerate_missing_return(const std::string& compiler, const request& wanted) {
  const auto is_sanitizer = [](const std::string& option) { return starts_with(option, "-fsanitize="); };
  if (std::any_of(wanted.compiler_options.begin(), wanted.compiler_options.end(), is_sanitizer)) return {};
  if (is_clang(compiler)) return {"-fno-strict-return"};
  return {"-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error"};
}

}  // namespace

command_line compiler_for(language kind, const request& wanted, const installation& parts) {
  const std::string compiler = find_compiler(wanted.compiler);
  command_line words = {compiler, "-DCUGUARD_EMULATOR", "-O" + wanted.optimization};
  if (kind == language::c) {
    // The rewriter, which gives C++ files this option, does not see C files.
    append(words, {"-x", "c", std::string(allow_type_punning)});
  } else {
    // The second directory shadows the toolkit's headers, so it comes before any that the user names.
    append(words, {"-std=" + wanted.standard, "-I" + parts.headers.string(),
                   "-I" + (parts.headers / "cuguard/emulator/toolkit").string()});
  }
  if (kind == language::cxx) append(words, {"-x", "c++"});
  append(words, wanted.preprocessor_options);
  // A Makefile's release flags must not turn the library's checks off here.
  append(words, {"-UCUGUARD_CHECKS", "-DCUGUARD_CHECKS=1"});
  for (const fs::path& directory : {parts.toolkit_headers, parts.toolkit_headers / "cccl"}) {
    // Naming the compiler's own directory again would break `#include_next`.
    if (directory != "/usr/include") append(words, {"-isystem", directory});
  }
  if (wanted.is_shared) words.emplace_back("-fPIC");
  if (kind == language::cxx) append(words, tolerate_missing_return(compiler, wanted));
  append(words, wanted.compiler_options);
  append(words, kernel_debugging(kind, wanted));
  if (is_clang(compiler)) {
    append(words, {"-Wno-unknown-warning-option", "-Wno-unused-command-line-argument",
                   "-Wno-parentheses-equality", "-Wno-gnu-line-marker", "-Wno-pass-failed"});
  }
  return words;
}

command_line link_command(const command_line& inputs, const std::string& output, const request& wanted,
                          const installation& parts) {
  command_line words = {find_compiler(wanted.compiler), "-o", output};
  if (wanted.is_shared) words.emplace_back("-shared");
  append(words, wanted.compiler_options);
  // The emulator must be loaded even if nothing calls it, since it is what notices nvcc's kernels.
  append(words, {"-Wl,--push-state,--no-as-needed", parts.emulator, "-Wl,--pop-state"});
  append(words, {"-Xlinker", "-rpath", "-Xlinker", parts.emulator.parent_path()});
  // With nvcc too, the order of objects and libraries does not matter.
  words.emplace_back("-Wl,--start-group");
  append(words, inputs);
  append(words, {parts.core, "-Wl,--end-group"});
  // Last, so that every other definition of a routine wins.
  append(words, {"-Wl,--push-state,--as-needed", parts.missing_routines, "-Wl,--pop-state"});
  for (const char* name : {"lib64", "lib"}) {
    const fs::path directory = parts.toolkit_headers.parent_path() / name;
    if (fs::is_directory(directory)) words.push_back("-L" + directory.string());
  }
  // -ccbin may name a C compiler, which adds neither of the first two.
  append(words, {"-lstdc++", "-lm", "-ldl", "-lrt", "-pthread"});
  return words;
}

}  // namespace cuguard::detail::emulator::nvcc

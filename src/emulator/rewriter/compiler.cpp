#include "rewriter/compiler.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace cuguard::detail::emulator {
namespace {

command_line joined(command_line first, const command_line& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

int run(const command_line& command) {
  std::vector<char*> arguments;
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot wait for " + command[0]);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

compile_command::compile_command(const command_line& command) {
  for (std::size_t i = 0; i < command.size(); ++i) {
    const std::string& word = command[i];
    const bool has_value = i + 1 < command.size();
    if (word == "-c" && has_value) {
      input_ = command[++i];
    } else if (word == "-o" && has_value) {
      output_ = command[++i];
    } else if ((word == "-MF" || word == "-MT" || word == "-MQ" || word == "-include") && has_value) {
      preprocessor_only_.insert(preprocessor_only_.end(), {word, command[++i]});
    } else {
      (word == "-MD" || word == "-MMD" || word == "-MP" ? preprocessor_only_ : common_).push_back(word);
    }
  }
}

command_line compile_command::preprocess(const std::string& cuda_file,
                                         const std::string& preprocessed) const {
  const command_line prelude = {"-DCUGUARD_REWRITING", "-include", "cuguard/emulator/prelude.hpp"};
  return joined(joined(joined(common_, prelude), preprocessor_only_),
                {"-E", "-x", "c++", cuda_file, "-o", preprocessed});
}

command_line compile_command::compile(const std::string& preprocessed,
                                      const command_line& more_options) const {
  // These warnings are about nvcc's pragmas, or depend on comments that are gone by now.
  const command_line quiet = {"-Wno-unknown-pragmas", "-Wno-implicit-fallthrough"};
  return joined(joined(joined(common_, quiet), joined(line_table_options(), more_options)),
                {"-c", preprocessed, "-o", output_});
}

bool compile_command::has_option(std::string_view option) const noexcept {
  return std::find(common_.begin(), common_.end(), option) != common_.end();
}

bool compile_command::has_option_starting(std::string_view prefix) const noexcept {
  return std::any_of(common_.begin(), common_.end(),
                     [&](const std::string& word) { return word.compare(0, prefix.size(), prefix) == 0; });
}

// addr2line does not find every inlined call in clang's DWARF 5.
command_line compile_command::line_table_options() const {
  const auto last = std::find_if(common_.rbegin(), common_.rend(),
                                 [](const std::string& word) { return word.compare(0, 2, "-g") == 0; });
  if (last != common_.rend() && *last != "-g0") return {"-gdwarf-4"};
  return {"-gdwarf-4", "-g1"};
}

}  // namespace cuguard::detail::emulator

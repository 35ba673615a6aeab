#pragma once

#include <string>
#include <vector>

namespace cuguard::detail::emulator {

using command_line = std::vector<std::string>;

/// Runs a program and returns its exit status. Throws if it cannot be started.
int run(const command_line& command);

/// A build system's command to compile one file, to be run in two steps with a rewrite between them.
class compile_command {
 public:
  explicit compile_command(const command_line& command);

  const std::string& input() const noexcept { return input_; }
  const std::string& output() const noexcept { return output_; }

  /// Preprocesses `cuda_file` in place of the input. This step writes the dependency file.
  command_line preprocess(const std::string& cuda_file, const std::string& preprocessed) const;
  command_line compile(const std::string& preprocessed, const command_line& more_options) const;

  bool has_option(std::string_view option) const noexcept;
  bool has_option_starting(std::string_view prefix) const noexcept;
  /// What gives reports their lines, unless the command asks for debug information itself.
  command_line line_table_options() const;

 private:
  command_line common_;
  command_line preprocessor_only_;
  std::string input_;
  std::string output_;
};

}  // namespace cuguard::detail::emulator

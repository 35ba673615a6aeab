// What a command line asks for.
#pragma once

#include <string>
#include <vector>

#include "rewriter/compiler.hpp"

namespace cuguard::detail::emulator::nvcc {

/// Where to stop. Of two that are asked for, the earlier wins.
enum class goal { help, version, dependencies, preprocessed, objects, archive, device_link, program };

enum class language { by_extension, cuda, cxx, c, binary, linker_option };

struct input {
  std::string text;
  language kind = language::by_extension;

  bool is_source() const noexcept {
    return kind == language::cuda || kind == language::cxx || kind == language::c;
  }
};

struct request {
  goal last_step = goal::program;
  /// Files, libraries and the linker's options, in the order given.
  std::vector<input> inputs;
  language source_language = language::by_extension;
  std::string output;
  std::string output_directory;

  std::string compiler;
  std::string archiver = "ar";
  std::string standard = "gnu++17";
  std::string optimization = "2";
  command_line preprocessor_options;
  command_line compiler_options;
  bool debugs_kernels = false;
  bool optimizes_debugged_kernels = false;
  bool is_shared = false;

  /// -M, -MM, -MD or -MMD, if any.
  std::string dependency_option;
  std::string dependency_file;
  std::string dependency_target;
  bool has_phony_targets = false;

  bool runs = false;
  command_line run_arguments;
  bool is_verbose = false;
  bool is_dry_run = false;
};

inline void append(command_line& words, const command_line& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Reads nvcc's command line. Throws if it is wrong, or asks for what the emulator cannot give.
request parse(const command_line& words);

}  // namespace cuguard::detail::emulator::nvcc

// Where the rest of cuguard, the toolkit and the host compiler are.
#pragma once

#include <filesystem>
#include <string>

namespace cuguard::detail::emulator::nvcc {

struct installation {
  std::filesystem::path headers;
  std::filesystem::path rewriter;
  std::filesystem::path core;
  std::filesystem::path emulator;
  std::filesystem::path missing_routines;
  std::filesystem::path toolkit_headers;
};

/// Looks beside this program, in a build tree or an installed package. Throws if a part is missing.
installation find_installation();

/// The compiler that `-ccbin` names, as a program or a directory; with none, the one that built cuguard.
std::string find_compiler(std::string chosen);

/// Whether the emulator takes the place of `-l<name>`: the CUDA runtime, the driver, or a library on top of
/// them.
bool is_replaced_library(const std::string& name);

/// The text for `--version`.
std::string version();

}  // namespace cuguard::detail::emulator::nvcc

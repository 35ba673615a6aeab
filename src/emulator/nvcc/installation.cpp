#include "nvcc/installation.hpp"

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <regex>
#include <stdexcept>
#include <vector>

#include "nvcc/files.hpp"
#include "nvcc/words.hpp"

namespace cuguard::detail::emulator::nvcc {

// The build generates the file that defines these. The installed paths are relative to this program.
extern const char* const cuguard_version;
extern const char* const replaced_libraries;
extern const char* const build_compiler;
extern const char* const build_directory;
extern const installation build_tree;
extern const installation installed_package;

namespace {

namespace fs = std::filesystem;

constexpr int toolkit_major = CUDART_VERSION / 1000;
constexpr int toolkit_minor = CUDART_VERSION % 1000 / 10;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// The runtime's functions and structs differ between major versions.
bool is_matching_toolkit(const fs::path& headers) {
  const fs::path header = headers / "cuda_runtime_api.h";
  if (!is_present(header)) return false;
  const std::string text = read_file(header);
  constexpr std::string_view definition = "#define CUDART_VERSION";
  const std::size_t at = text.find(definition);
  return at != std::string::npos &&
         std::strtol(&text[at + definition.size()], nullptr, 10) / 1000 == toolkit_major;
}

fs::path find_toolkit_headers() {
  std::vector<fs::path> candidates;
  const auto add_root = [&](const fs::path& root) {
    if (root.empty()) return;
    candidates.push_back(root / "include");
    std::error_code has_none;  // conda keeps them in a folder for the processor.
    for (const fs::path& target : fs::directory_iterator(root / "targets", has_none))
      candidates.push_back(target / "include");
  };
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"}) add_root(environment(variable));
  candidates.push_back(build_tree.toolkit_headers);
  add_root(environment("CONDA_PREFIX"));
  for (const fs::path directory : split(environment("PATH"), ":")) {
    if (is_present(directory / "nvcc"))
      add_root(fs::canonical(directory / "nvcc").parent_path().parent_path());
  }
  for (const char* root : {"/usr/local/cuda", "/usr"}) add_root(root);
  for (const fs::path& headers : candidates) {
    if (is_matching_toolkit(headers)) return headers;
  }
  throw std::runtime_error("cannot find the headers of CUDA " + std::to_string(toolkit_major) +
                           ", which this cuguard was built for; set CUDA_PATH to that toolkit, or activate a "
                           "conda environment that has them");
}

}  // namespace

installation find_installation() {
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  std::error_code no_build_tree;
  installation found = fs::equivalent(here, build_directory, no_build_tree) ? build_tree : installed_package;
  for (fs::path* part :
       {&found.headers, &found.rewriter, &found.core, &found.emulator, &found.missing_routines}) {
    *part = (here / *part).lexically_normal();
    if (is_present(*part)) continue;
    throw std::runtime_error("cannot find " + part->string() +
                             "; move the whole of cuguard's installation, or make a link to this program");
  }
  found.toolkit_headers = find_toolkit_headers();
  return found;
}

std::string find_compiler(std::string chosen) {
  if (chosen.empty()) chosen = environment("NVCC_CCBIN");
  if (chosen.empty()) return is_present(build_compiler) ? build_compiler : "g++";
  const bool is_directory = fs::is_directory(chosen);
  return is_directory ? (fs::path(chosen) / "g++").string() : chosen;
}

bool is_replaced_library(const std::string& name) {
  static const std::regex names(replaced_libraries);
  return std::regex_match(name, names);
}

std::string version() {
  // Makefiles look for the release in the words that nvcc uses.
  const std::string release = std::to_string(toolkit_major) + "." + std::to_string(toolkit_minor);
  return "cuguard-nvcc " + std::string(cuguard_version) + ": compiles CUDA for cuguard's emulator\n" +
         "Cuda compilation tools, release " + release + ", V" + release + ".0\n";
}

}  // namespace cuguard::detail::emulator::nvcc

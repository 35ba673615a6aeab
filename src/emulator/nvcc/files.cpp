#include "nvcc/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace cuguard::detail::emulator::nvcc {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

temporary_files::~temporary_files() {
  std::error_code ignored;
  for (const fs::path& path : adopted_) fs::remove(path, ignored);
  if (!directory_.empty()) fs::remove_all(directory_, ignored);
}

fs::path temporary_files::make(const fs::path& name) {
  if (directory_.empty()) {
    std::string pattern = fs::temp_directory_path() / "cuguard-nvcc-XXXXXX";
    if (!mkdtemp(pattern.data()))
      throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
    directory_ = pattern;
  }
  // A directory for each, since two sources may have the same name, and an archive shows the names.
  const fs::path own = directory_ / std::to_string(count_++);
  fs::create_directory(own);
  return own / name;
}

}  // namespace cuguard::detail::emulator::nvcc

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuguard::detail::emulator::nvcc {

/// Throws if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Files that last as long as this object.
class temporary_files {
 public:
  temporary_files() = default;
  temporary_files(const temporary_files&) = delete;
  temporary_files& operator=(const temporary_files&) = delete;
  ~temporary_files();

  /// A path that ends in `name`, and that nobody else uses.
  std::filesystem::path make(const std::filesystem::path& name);
  /// Takes over a file that another program may leave behind.
  void adopt(const std::filesystem::path& path) { adopted_.push_back(path); }

 private:
  std::filesystem::path directory_;
  std::vector<std::filesystem::path> adopted_;
  int count_ = 0;
};

}  // namespace cuguard::detail::emulator::nvcc

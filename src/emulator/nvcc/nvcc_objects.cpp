#include "nvcc/nvcc_objects.hpp"

#include <stdexcept>

#include "nvcc/files.hpp"
#include "nvcc/words.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

namespace fs = std::filesystem;

void refuse_if_it_calls(const fs::path& file, const command_line& functions) {
  const std::string bytes = read_file(file);
  if (bytes.find(".nvFatBinSegment") == std::string::npos) return;
  for (const std::string& function : functions) {
    if (bytes.find(function) == std::string::npos) continue;
    throw std::runtime_error(
        file.string() + " was compiled by nvcc, and the emulator cannot run its kernels; " +
        "compile it with cuguard-nvcc, after `make clean` if it is left from another build");
  }
}

std::vector<fs::path> archives_named_by(const input& item, const request& wanted) {
  if (item.kind == language::binary && fs::path(item.text).extension() == ".a") return {item.text};
  std::vector<fs::path> found;
  if (!starts_with(item.text, "-l")) return found;
  for (const input& directory : wanted.inputs) {
    if (!starts_with(directory.text, "-L")) continue;
    const fs::path archive = fs::path(directory.text.substr(2)) / ("lib" + item.text.substr(2) + ".a");
    if (fs::exists(archive)) found.push_back(archive);
  }
  return found;
}

}  // namespace

void refuse_nvcc_object(const fs::path& file) {
  if (file.extension() == ".o")
    refuse_if_it_calls(file, {"__cudaRegisterFunction", "__cudaRegisterLinkedBinary"});
}

void blame_nvcc_archives(const request& wanted) {
  for (const input& item : wanted.inputs) {
    for (const fs::path& archive : archives_named_by(item, wanted))
      refuse_if_it_calls(archive, {"__cudaRegisterLinkedBinary"});
  }
}

}  // namespace cuguard::detail::emulator::nvcc

#include "symbols/source_lines.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <sstream>

#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

constexpr std::size_t most_lines_shown = 3;
constexpr std::size_t most_host_frames = 48;  // Unoptimised, Thrust is 30 calls deep.

using code_position = std::pair<std::string, std::uintptr_t>;

// Empty if the program cannot be run.
std::string output_of(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool has_started =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t got = 0; (got = TEMP_FAILURE_RETRY(read(ends[0], buffer.data(), buffer.size()))) > 0;)
    output.append(buffer.data(), static_cast<std::size_t>(got));
  close(ends[0]);
  if (has_started) waitpid(child, nullptr, 0);
  return output;
}

bool mentions_any(const std::string& path, std::initializer_list<const char*> parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return path.find(part) != std::string::npos; });
}

// A toolkit can be installed under any name, and a user's folder can be called `cuda`.
bool is_toolkit_header(const std::filesystem::path& file) {
  std::error_code ignored;
  for (auto folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "include" && exists(folder / "cuda_runtime_api.h", ignored)) return true;
  }
  return false;
}

bool is_users_module(const std::string& path) {
  return !mentions_any(path, {"/libcuguard_emulator.", "/libc.so", "/libstdc++.so"});
}

// The output has each address, and then a `file:line` for it and for each function that it was inlined into.
void look_up(const std::string& module, const std::vector<std::uintptr_t>& offsets,
             std::map<code_position, std::vector<source_line>>& known) {
  std::error_code ignored;
  std::vector<std::string> command = {"addr2line", "-a", "-i", "-e",
                                      std::filesystem::canonical(module, ignored)};
  for (const std::uintptr_t offset : offsets) {
    std::ostringstream hexadecimal;
    hexadecimal << std::hex << offset;
    command.push_back(hexadecimal.str());
  }
  std::istringstream output(output_of(std::move(command)));
  std::vector<source_line>* lines = nullptr;
  for (std::string line; std::getline(output, line);) {
    const std::size_t colon = line.rfind(':');
    if (colon == std::string::npos) {
      lines = &known[{module, std::strtoull(line.c_str(), nullptr, 16)}];
    } else if (const long number = std::strtol(&line[colon + 1], nullptr, 10); number != 0 && lines) {
      line.resize(colon);
      lines->push_back({line, static_cast<int>(number)});
    }
  }
}

}  // namespace

bool is_users_file(const std::string& path) {
  const std::string normal = std::filesystem::path(path).lexically_normal();
  return !mentions_any(normal, {"include/cuguard/", "/usr/include/", "/include/c++/", "/include/cccl/",
                                "/include/cub/", "/include/thrust/", "/libcudacxx/include/"}) &&
         !is_toolkit_header(normal);
}

std::string user_lines::text() const {
  if (innermost_first.empty()) return has_library_lines ? "library code" : "an unknown line";
  std::string result;
  for (std::size_t i = 0; i < std::min(innermost_first.size(), most_lines_shown); ++i) {
    const auto& [file, number] = innermost_first[i];
    result +=
        (i == 0 ? "" : ", called from ") + file.substr(file.rfind('/') + 1) + ':' + std::to_string(number);
  }
  return result;
}

user_lines find_user_lines(const std::vector<const void*>& return_addresses) {
  static auto& known = *new std::map<code_position, std::vector<source_line>>;
  std::vector<code_position> calls;
  std::map<std::string, std::vector<std::uintptr_t>> unknown;
  for (const void* const address : return_addresses) {
    const auto position = find_module(address);
    if (!position || !is_users_module(position->path)) continue;
    const code_position& call = calls.emplace_back(position->path, position->offset - 1);
    if (known.try_emplace(call).second) unknown[call.first].push_back(call.second);
  }
  for (const auto& [module, offsets] : unknown) look_up(module, offsets, known);

  user_lines found;
  auto& lines = found.innermost_first;
  for (const code_position& call : calls) {
    for (const source_line& line : known[call]) {
      if (!is_users_file(line.file)) {
        found.has_library_lines = true;
      } else if (lines.empty() || lines.back().number != line.number || lines.back().file != line.file) {
        lines.push_back(line);
      }
    }
  }
  return found;
}

host_place host_place::of_caller() {
  std::array<void*, most_host_frames> frames{};
  host_place place;
  place.stack_.assign(frames.begin(), frames.begin() + backtrace(frames.data(), frames.size()));
  return place;
}

}  // namespace cuguard::detail::emulator

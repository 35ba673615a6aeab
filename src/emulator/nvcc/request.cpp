#include "nvcc/request.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <stdexcept>

#include "nvcc/files.hpp"
#include "nvcc/installation.hpp"
#include "nvcc/options.hpp"
#include "nvcc/words.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

namespace fs = std::filesystem;

class parser {
 public:
  explicit parser(const command_line& words) : words_(words.begin(), words.end()) {}

  request read_all() {
    while (!words_.empty()) {
      const std::string word = next();
      if (starts_with(word, "-")) {
        read_option(word);
      } else if (!word.empty()) {
        result_.inputs.push_back({word});
      }
    }
    if (!unknown_.empty() && !forwards_unknown_) {
      throw std::runtime_error("unknown option '" + unknown_[0] +
                               "'; one for the host compiler goes after -Xcompiler");
    }
    append(result_.compiler_options, unknown_);
    return result_;
  }

 private:
  std::string next() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  std::string value_of(const std::string& word) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos)
      return word.substr(equals + 1);
    if (words_.empty()) throw std::runtime_error(word + " needs a value");
    return next();
  }

  void read_option(const std::string& word) {
    const bool is_long = starts_with(word, "--");
    const std::string name = word.substr(0, word.find('=')).substr(is_long ? 2 : 1);
    if (name == "optf" || name == "options-file") return insert_files(value_of(word));
    if (starts_with(name, "forward-unknown-")) {
      forwards_unknown_ = true;
      return;
    }

    std::string value;
    const option* found = find_option(name);
    if (found && found->argument != takes::nothing) value = value_of(word);
    if (!found && !is_long) found = find_joined_option(std::string_view(word).substr(1), value);
    if (!found) return unknown_.push_back(word);
    try {
      found->apply(result_, value);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(word + ": " + failure.what());
    }
  }

  void insert_files(const std::string& paths) {
    command_line inserted;
    for (const std::string& path : split(paths, commas)) {
      if (++options_files_ > most_options_files) throw std::runtime_error(path + " includes itself");
      append(inserted, split(read_file(path), blanks));
    }
    words_.insert(words_.begin(), inserted.begin(), inserted.end());
  }

  static constexpr int most_options_files = 1000;

  std::deque<std::string> words_;
  request result_;
  command_line unknown_;
  bool forwards_unknown_ = false;
  int options_files_ = 0;
};

language language_of(const fs::path& file, language chosen) {
  const std::string extension = file.extension();
  const bool is_versioned_library = file.filename().string().find(".so.") != std::string::npos;
  if (extension == ".o" || extension == ".obj" || extension == ".a" || extension == ".so")
    return language::binary;
  if (chosen == language::by_extension) {
    if (extension == ".cu") return language::cuda;
    if (extension == ".c") return language::c;
    if (extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".C")
      return language::cxx;
  }
  if (is_versioned_library) return language::binary;
  if (chosen != language::by_extension) return chosen;
  throw std::runtime_error("cannot tell what " + file.string() + " is; -x cu, -x c++ or -x c says so");
}

bool is_replaced_file(const input& file) {
  const std::string name = fs::path(file.text).filename();
  const std::string stem = name.substr(0, name.find('.'));
  return file.kind == language::binary && starts_with(stem, "lib") && is_replaced_library(stem.substr(3));
}

void classify_inputs(request& r) {
  for (input& file : r.inputs) {
    if (file.kind == language::by_extension) file.kind = language_of(file.text, r.source_language);
  }
  r.inputs.erase(std::remove_if(r.inputs.begin(), r.inputs.end(), is_replaced_file), r.inputs.end());
}

void validate(const request& r) {
  std::size_t files = 0;
  std::size_t sources = 0;
  for (const input& file : r.inputs) {
    if (file.kind == language::linker_option) continue;
    ++files;
    if (file.is_source()) ++sources;
    if (!r.is_dry_run && !fs::exists(file.text)) throw std::runtime_error(file.text + ": no such file");
    std::error_code no_output_yet;
    if (fs::is_regular_file(file.text) && fs::equivalent(file.text, r.output, no_output_yet)) {
      throw std::runtime_error(file.text + " is both an input and the output");
    }
  }
  const bool is_per_source = r.last_step <= goal::objects;
  if ((is_per_source ? sources : files) == 0) throw std::runtime_error("no input files; see --help");
  if (sources > 1 && is_per_source && !r.output.empty()) {
    throw std::runtime_error("-o names one file, but each of the " + std::to_string(sources) +
                             " sources makes its own");
  }
  if (sources > 1 && !r.dependency_file.empty()) throw std::runtime_error("-MF takes a single source file");
}

}  // namespace

request parse(const command_line& words) {
  request result = parser(words).read_all();
  if (result.last_step <= goal::version) return result;
  classify_inputs(result);
  validate(result);
  return result;
}

}  // namespace cuguard::detail::emulator::nvcc

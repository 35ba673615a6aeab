#include "nvcc/plan.hpp"

#include "nvcc/flags.hpp"
#include "nvcc/nvcc_objects.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

namespace fs = std::filesystem;

fs::path object_name(const input& source) { return fs::path(source.text).filename().replace_extension(".o"); }

class planner {
 public:
  planner(const request& wanted, const installation& parts, temporary_files& temporaries)
      : wanted_(wanted), parts_(parts), temporaries_(temporaries) {}

  plan make() {
    switch (wanted_.last_step) {
      case goal::program: link(); break;
      case goal::archive: archive(); break;
      case goal::device_link: link_device_code(); break;
      default: translate_each_source();
    }
    return result_;
  }

 private:
  std::string output_or(const fs::path& name) const {
    return wanted_.output.empty() ? (wanted_.output_directory / name).string() : wanted_.output;
  }

  command_line dependency_options(const std::string& target, const std::string& default_file) const {
    if (wanted_.dependency_option.empty()) return {};
    command_line words = {wanted_.dependency_option};
    const bool is_named = !wanted_.dependency_target.empty();
    append(words, {is_named ? "-MT" : "-MQ", is_named ? wanted_.dependency_target : target});
    const std::string& file = wanted_.dependency_file.empty() ? default_file : wanted_.dependency_file;
    if (!file.empty()) append(words, {"-MF", file});
    if (wanted_.has_phony_targets) words.emplace_back("-MP");
    return words;
  }

  void translate_each_source() {
    for (const input& source : wanted_.inputs) {
      if (!source.is_source()) continue;
      if (wanted_.last_step == goal::objects) {
        const std::string object = output_or(object_name(source));
        compile(source, object, dependency_options(object, fs::path(object).replace_extension(".d")));
      } else {
        preprocess(source);
      }
    }
  }

  void preprocess(const input& source) {
    command_line words = compiler_for(source.kind, wanted_, parts_);
    if (source.kind == language::cuda) {
      words.insert(words.begin() + 1, {"-include", "cuguard/emulator/prelude.hpp", "-x", "c++"});
    }
    const bool lists_only = wanted_.last_step == goal::dependencies;
    append(words, dependency_options(wanted_.output_directory / object_name(source),
                                     lists_only ? wanted_.output : ""));
    append(words, {"-E", source.text});
    if (!lists_only && !wanted_.output.empty()) append(words, {"-o", wanted_.output});
    result_.commands.push_back(words);
  }

  void compile(const input& source, std::string object, const command_line& dependencies) {
    std::string file = source.text;
    if (source.kind == language::cuda) {
      file = temporaries_.make(fs::path(file).filename() += ".cpp");
      result_.commands.push_back({parts_.rewriter, "--stand-in", source.text, file});
      // The rewriter works in a file beside the object, and keeps that after a failure.
      if (object == "/dev/null") object = temporaries_.make(object_name(source));
      if (!wanted_.is_dry_run) temporaries_.adopt(object + ".ii");
    }
    command_line words;
    if (source.kind != language::c) words.push_back(parts_.rewriter);
    append(words, compiler_for(source.kind, wanted_, parts_));
    append(words, dependencies);
    append(words, {"-o", object, "-c", file});
    result_.commands.push_back(words);
  }

  // The inputs, with an object in the place of each source.
  command_line compiled_inputs(bool with_linker_options) {
    command_line words;
    for (const input& item : wanted_.inputs) {
      if (item.is_source()) {
        words.push_back(temporaries_.make(object_name(item)));
        const fs::path listing = wanted_.output_directory / object_name(item).replace_extension(".d");
        compile(item, words.back(), dependency_options(result_.product, listing));
      } else if (item.kind == language::binary) {
        if (!wanted_.is_dry_run) refuse_nvcc_object(item.text);
        words.push_back(item.text);
      } else if (with_linker_options) {
        words.push_back(item.text);
      }
    }
    return words;
  }

  void link() {
    result_.product = output_or("a.out");
    const command_line inputs = compiled_inputs(true);
    result_.commands.push_back(link_command(inputs, result_.product, wanted_, parts_));
  }

  void archive() {
    result_.product = output_or("a.a");
    command_line words = {wanted_.archiver, "qcs", result_.product};
    append(words, compiled_inputs(false));
    result_.commands.push_back(words);
  }

  // The ordinary link joins emulated device code. A Makefile still expects an object from this step.
  void link_device_code() {
    result_.product = output_or("a_dlink.o");
    result_.commands.push_back(
        {find_compiler(wanted_.compiler), "-x", "c", "-c", "/dev/null", "-o", result_.product});
  }

  const request& wanted_;
  const installation& parts_;
  temporary_files& temporaries_;
  plan result_;
};

}  // namespace

plan make_plan(const request& wanted, const installation& parts, temporary_files& temporaries) {
  return planner(wanted, parts, temporaries).make();
}

}  // namespace cuguard::detail::emulator::nvcc

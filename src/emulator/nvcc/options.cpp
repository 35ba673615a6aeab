#include "nvcc/options.hpp"

#include <algorithm>
#include <stdexcept>

#include "nvcc/installation.hpp"
#include "nvcc/words.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

using text = const std::string&;

bool is_listed(std::string_view name, std::string_view names) {
  const command_line all = split(names, blanks);
  return std::find(all.begin(), all.end(), name) != all.end();
}

void require_one_of(std::string_view choices, text value, text what) {
  if (is_listed(value, choices)) return;
  throw std::runtime_error("'" + value + "' is no " + what + "; the choices are: " + std::string(choices));
}

void ignore(request&, text) {}

void refuse(request&, text) {
  throw std::runtime_error("the emulator runs kernels on the CPU, and makes no code for a GPU; use nvcc");
}

template <goal Step>
void stop_at(request& r, text) {
  r.last_step = std::min(r.last_step, Step);
}

template <bool request::*Member>
void enable(request& r, text) {
  r.*Member = true;
}

template <std::string request::*Member>
void store(request& r, text value) {
  r.*Member = value;
}

void list_dependencies(request& r, text option) {
  r.dependency_option = option;
  stop_at<goal::dependencies>(r, {});
}

void preprocess_with(request& r, text option, text values, quotes treatment = quotes::removed) {
  for (text value : split(values, commas, treatment)) append(r.preprocessor_options, {option, value});
}

void link_with(request& r, text option) { r.inputs.push_back({option, language::linker_option}); }

void add_libraries(request& r, text names) {
  for (text name : split(names, commas)) {
    if (!is_replaced_library(name)) link_with(r, "-l" + name);
  }
}

void add_library_paths(request& r, text paths) {
  for (text path : split(paths, commas)) link_with(r, "-L" + path);
}

void add_linker_options(request& r, text options) {
  for (text option : split(options, commas_and_blanks)) {
    link_with(r, "-Xlinker");
    link_with(r, option);
  }
}

void set_standard(request& r, text name) {
  const std::size_t year = name.find("++") + 2;
  if (!starts_with(name, "c++") && !starts_with(name, "gnu++")) {
    throw std::runtime_error("'" + name + "' is no C++ standard");
  }
  // The emulator's headers need C++17.
  r.standard = is_listed(name.substr(year), "98 03 0x 11 1y 14") ? name.substr(0, year) + "17" : name;
}

void add_compiler_options(request& r, text options) {
  for (text option : split(options, commas_and_blanks)) {
    if (starts_with(option, "-std=c++") || starts_with(option, "-std=gnu++")) {
      set_standard(r, option.substr(option.find('=') + 1));
    } else if (starts_with(option, "-l")) {
      add_libraries(r, option.substr(2));
    } else {
      r.compiler_options.push_back(option);
    }
  }
}

void set_language(request& r, text name) {
  require_one_of("c c++ cu", name, "language");
  r.source_language = name == "cu" ? language::cuda : name == "c" ? language::c : language::cxx;
}

void set_optimization(request& r, text level) {
  require_one_of("0 1 2 3 4 5 6 7 8 9 fast g s", level, "optimization level");
  r.optimization = level;
}

void set_default_stream(request& r, text kind) {
  require_one_of("legacy null per-thread", kind, "default stream");
  if (kind == "per-thread") preprocess_with(r, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

constexpr option options[] = {
    {"h help", takes::nothing, stop_at<goal::help>},
    {"V version", takes::nothing, stop_at<goal::version>},
    {"E preprocess", takes::nothing, stop_at<goal::preprocessed>},
    {"c compile dc device-c dw device-w", takes::nothing, stop_at<goal::objects>},
    {"lib", takes::nothing, stop_at<goal::archive>},
    {"dlink device-link", takes::nothing, stop_at<goal::device_link>},
    {"shared", takes::nothing, enable<&request::is_shared>},
    {"run", takes::nothing, enable<&request::runs>},
    {"run-args", takes::value,
     [](request& r, text v) { append(r.run_arguments, split(v, commas_and_blanks)); }},
    {"v verbose", takes::nothing, enable<&request::is_verbose>},
    {"dryrun", takes::nothing, enable<&request::is_dry_run>},
    {"o output-file", takes::value, store<&request::output>},
    {"odir output-directory", takes::value, store<&request::output_directory>},
    {"x", takes::value, set_language},

    {"I include-path", takes::joined_value, [](request& r, text v) { preprocess_with(r, "-I", v); }},
    {"isystem system-include", takes::joined_value,
     [](request& r, text v) { preprocess_with(r, "-isystem", v); }},
    {"include pre-include", takes::joined_value,
     [](request& r, text v) { preprocess_with(r, "-include", v); }},
    {"D define-macro", takes::joined_value,
     [](request& r, text v) { preprocess_with(r, "-D", v, quotes::kept); }},
    {"U undefine-macro", takes::joined_value, [](request& r, text v) { preprocess_with(r, "-U", v); }},
    {"default-stream", takes::value, set_default_stream},

    {"M generate-dependencies", takes::nothing, [](request& r, text) { list_dependencies(r, "-M"); }},
    {"MM generate-nonsystem-dependencies", takes::nothing,
     [](request& r, text) { list_dependencies(r, "-MM"); }},
    {"MD generate-dependencies-with-compile", takes::nothing,
     [](request& r, text) { r.dependency_option = "-MD"; }},
    {"MMD generate-nonsystem-dependencies-with-compile", takes::nothing,
     [](request& r, text) { r.dependency_option = "-MMD"; }},
    {"MF dependency-output", takes::joined_value, store<&request::dependency_file>},
    {"MT dependency-target-name", takes::joined_value, store<&request::dependency_target>},
    {"MP generate-dependency-targets", takes::nothing, enable<&request::has_phony_targets>},

    {"ccbin compiler-bindir", takes::value, store<&request::compiler>},
    {"arbin archiver-binary", takes::value, store<&request::archiver>},
    {"std", takes::value, set_standard},
    {"O optimize", takes::joined_value, set_optimization},
    {"G device-debug", takes::nothing, enable<&request::debugs_kernels>},
    {"dopt", takes::value, enable<&request::optimizes_debugged_kernels>},
    {"g debug", takes::nothing, [](request& r, text) { add_compiler_options(r, "-g"); }},
    {"pg profile", takes::nothing, [](request& r, text) { add_compiler_options(r, "-pg"); }},
    {"w disable-warnings", takes::nothing, [](request& r, text) { add_compiler_options(r, "-w"); }},
    {"Wno-deprecated-declarations", takes::nothing,
     [](request& r, text) { add_compiler_options(r, "-Wno-deprecated-declarations"); }},
    {"ftemplate-depth", takes::value,
     [](request& r, text v) { add_compiler_options(r, "-ftemplate-depth=" + v); }},
    {"Xcompiler compiler-options", takes::value, add_compiler_options},

    {"l library", takes::joined_value, add_libraries},
    {"L library-path", takes::joined_value, add_library_paths},
    {"Xlinker linker-options", takes::value, add_linker_options},

    {"cuda cubin fatbin ptx optix-ir ltoir", takes::nothing, refuse},

    {"t threads", takes::joined_value, ignore},
    {"arch gpu-architecture code gpu-code gencode generate-code rdc relocatable-device-code m machine e "
     "entries "
     "maxrregcount ftz prec-div prec-sqrt fmad cudart cudadevrt ldir libdevice-directory target-dir "
     "target-directory Xptxas ptxas-options Xnvlink nvlink-options Xarchive archive-options Xcudafe Xcicc "
     "Xfatbin opt-info optimization-info Ofc Ofast-compile ftemplate-backtrace-limit split-compile "
     "split-compile-extended keep-dir time Werror diag-error diag-suppress diag-warn brief-diag "
     "brief-diagnostics jtd jump-table-density compress-mode frandom-seed static-global-template-stub "
     "device-entity-has-hidden-visibility device-stack-protector fdevice-time-trace",
     takes::value, ignore},
    {"link m64 use_fast_math lineinfo generate-line-info extended-lambda expt-extended-lambda "
     "expt-relaxed-constexpr allow-unsupported-compiler dlto dlink-time-opt lto gen-opt-lto nodlink "
     "no-device-link extra-device-vectorization restrict keep save-temps keep-device-functions src-in-ptx "
     "source-in-ptx res-usage resource-usage ewp extensible-whole-program no-compress objtemp "
     "objdir-as-tempdir noprof dont-use-profile noeh no-exceptions nohdinitlist "
     "no-host-device-initializer-list nohdmoveforward no-host-device-move-forward err-no "
     "display-error-number "
     "no-err-no no-display-error-number jobserver Wno-deprecated-gpu-targets Wreorder Wdefault-stream-launch "
     "Wmissing-launch-bounds Wext-lambda-captures-this",
     takes::nothing, ignore},
};

}  // namespace

const option* find_option(std::string_view name) {
  for (const option& candidate : options) {
    if (is_listed(name, candidate.names)) return &candidate;
  }
  return nullptr;
}

const option* find_joined_option(std::string_view word, std::string& value) {
  for (const option& candidate : options) {
    const std::string_view name = candidate.names.substr(0, candidate.names.find(' '));
    if (candidate.argument != takes::joined_value || !starts_with(word, name)) continue;
    value = word.substr(name.size());
    return &candidate;
  }
  return nullptr;
}

}  // namespace cuguard::detail::emulator::nvcc

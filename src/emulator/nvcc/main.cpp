// cuguard-nvcc: takes nvcc's command line, and builds for the emulator.
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "nvcc/nvcc_objects.hpp"
#include "nvcc/plan.hpp"
#include "nvcc/words.hpp"

namespace cuguard::detail::emulator::nvcc {
namespace {

namespace fs = std::filesystem;

constexpr const char* help = R"(Usage: cuguard-nvcc [options] files...

Builds CUDA programs that run on the CPU, in cuguard's emulator. It takes nvcc's command line, with
.cu, .cpp, .cc, .cxx, .c, .o, .a and .so files:  make NVCC=cuguard-nvcc

  What to make    -c  -dc  -dlink  -lib  -shared  -E  -o FILE  -odir DIR  -run  --run-args ARGS
  Sources         -x cu|c++|c  -I  -isystem  -include  -D  -U  -std  --default-stream per-thread
  Dependencies    -M  -MM  -MD  -MMD  -MF FILE  -MT TARGET  -MP
  Host compiler   -ccbin PATH  -Xcompiler OPTIONS  -forward-unknown-to-host-compiler  -g  -w
  Optimization    -O LEVEL, 2 by default, for kernels and host code alike; -G is -g -O0 for .cu files
  Linking         -L  -l  -Xlinker OPTIONS
  This program    --options-file FILE  -v  --dryrun  --version  --help

-DCUGUARD_EMULATOR_CHECKS=0 builds without the checks of each access in a kernel.
Options for a GPU's code, such as -arch, -gencode and --use_fast_math, are ignored. So are -lcudart,
-lcublas and CUDA's other libraries: a call to a routine that the emulator lacks stops the program.
)";

volatile std::sig_atomic_t received_signal = 0;

// Puts off the end of this process until its temporary files are gone.
class deferred_signals {
 public:
  deferred_signals() {
    for (const int number : numbers) replace(number, [](int received) { received_signal = received; });
  }
  deferred_signals(const deferred_signals&) = delete;
  deferred_signals& operator=(const deferred_signals&) = delete;
  ~deferred_signals() {
    for (const int number : numbers) replace(number, SIG_DFL);
    if (received_signal != 0) std::raise(received_signal);
  }

 private:
  static void replace(int number, void (*handler)(int)) {
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
  }

  static constexpr int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
};

int perform(const command_line& command, const request& wanted) {
  if (wanted.is_verbose || wanted.is_dry_run) std::fprintf(stderr, "#$ %s\n", displayed(command).c_str());
  return wanted.is_dry_run ? 0 : run(command);
}

int build(const request& wanted, std::string& product) {
  const deferred_signals signals;
  temporary_files temporaries;
  const plan steps = make_plan(wanted, find_installation(), temporaries);
  product = steps.product;
  // The archiver would add to what is there.
  if (wanted.last_step == goal::archive && !wanted.is_dry_run && fs::is_regular_file(product))
    fs::remove(product);
  for (const command_line& command : steps.commands) {
    if (received_signal != 0) return 1;
    const int status = perform(command, wanted);
    if (status == 0) continue;
    if (wanted.last_step == goal::program && &command == &steps.commands.back()) blame_nvcc_archives(wanted);
    return status;
  }
  return 0;
}

command_line flags_in(const char* variable) {
  const char* value = std::getenv(variable);
  return split(value ? value : "", blanks);
}

int dispatch(const command_line& arguments) {
  command_line words = flags_in("NVCC_PREPEND_FLAGS");
  append(words, arguments);
  append(words, flags_in("NVCC_APPEND_FLAGS"));
  const request wanted = parse(words);
  if (wanted.last_step <= goal::version) {
    std::fputs(wanted.last_step == goal::help ? help : version().c_str(), stdout);
    return 0;
  }

  std::string product;
  if (const int status = build(wanted, product)) return status;
  if (!wanted.runs || wanted.last_step != goal::program) return 0;
  command_line program = {fs::path(".") / product};
  append(program, wanted.run_arguments);
  return perform(program, wanted);
}

}  // namespace
}  // namespace cuguard::detail::emulator::nvcc

int main(int argc, char** argv) {
  try {
    return cuguard::detail::emulator::nvcc::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cuguard-nvcc: %s\n", failure.what());
    return 1;
  }
}

// Part of the emulator library: stops a program that contains kernels which nvcc compiled. Their launches
// would go to the real runtime, which knows neither the emulator's memory nor, often, a GPU.
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace cuguard::detail::emulator {
namespace {

[[noreturn]] void refuse(const char* module) noexcept {
  std::fprintf(stderr,
               "cuguard emulator: %s contains kernels that nvcc compiled, and the emulator cannot run them.\n"
               "  Build every .cu file of this program for the emulator: with cuguard_emulate_target,\n"
               "  cuguard_add_emulated_library or cuguard-nvcc.\n",
               module);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

// The file of a loaded module, since the names of sections are not loaded. An unreadable one has no sections.
class elf_file {
 public:
  explicit elf_file(const char* path) noexcept {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), size};
    close(descriptor);
  }
  elf_file(const elf_file&) = delete;
  elf_file& operator=(const elf_file&) = delete;
  ~elf_file() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }

  /// Empty if there is no such section.
  std::string_view section(std::string_view name) const noexcept {
    const auto file = read<ElfW(Ehdr)>(0);
    const auto header = [&](std::size_t i) { return read<ElfW(Shdr)>(file.e_shoff + i * file.e_shentsize); };
    const std::string_view names = contents(header(file.e_shstrndx));
    for (std::size_t i = 0; i < file.e_shnum; ++i) {
      if (header(i).sh_name >= names.size()) continue;
      const std::string_view rest = names.substr(header(i).sh_name);
      if (rest.substr(0, rest.find('\0')) == name) return contents(header(i));
    }
    return {};
  }

 private:
  template <class T>
  T read(std::size_t offset) const noexcept {
    T value{};
    if (offset < bytes_.size() && sizeof(T) <= bytes_.size() - offset)
      std::memcpy(&value, &bytes_[offset], sizeof(T));
    return value;
  }

  std::string_view contents(const ElfW(Shdr) & header) const noexcept {
    return header.sh_offset < bytes_.size() ? bytes_.substr(header.sh_offset, header.sh_size)
                                            : std::string_view();
  }

  std::string_view bytes_;
};

// A shared library with its own copy of the runtime calls nothing of the emulator's, so only its file tells.
int inspect(dl_phdr_info* module, std::size_t, void*) {
  const bool is_program = *module->dlpi_name == '\0';
  const elf_file file(is_program ? "/proc/self/exe" : module->dlpi_name);
  if (file.section(".nvFatBinSegment").empty()) return 0;

  // nvcc gives that section to every .cu file, and a stub to each kernel.
  const char* name = is_program ? program_invocation_name : module->dlpi_name;
  const std::string_view symbols = file.section(".strtab");
  if (symbols.find("__device_stub__") != std::string_view::npos) refuse(name);
  // Without symbols it may have no kernels, or be a library such as cuBLAS that is linked and never used.
  if (symbols.empty() && !is_program) {
    std::fprintf(stderr,
                 "cuguard emulator: warning: nvcc compiled %s; if it has kernels, they cannot run here\n",
                 name);
  }
  return 0;
}

// The emulator is initialized before the modules that link it, and so before any of their code runs.
__attribute__((constructor)) void inspect_loaded_modules() { dl_iterate_phdr(inspect, nullptr); }

const char* module_of(const void* address) noexcept {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fname : "this program";
}

}  // namespace
}  // namespace cuguard::detail::emulator

// What nvcc's objects call. With these a program links without the real runtime, which would otherwise
// take the emulator's place, and a .cu file that has only host code works.
extern "C" {

void** __cudaRegisterFatBinary(void*) {
  static void* handle = nullptr;
  return &handle;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 0; }
void __cudaRegisterVar() {}
void __cudaRegisterManagedVar() {}

// This finds the kernels of a stripped program, and of a library that is loaded later.
void __cudaRegisterFunction(void**, const void* kernel) {
  using namespace cuguard::detail::emulator;
  refuse(module_of(kernel));
}

// The steps of a launch with <<<>>>.
void __cudaPushCallConfiguration() { cuguard::detail::emulator::refuse("this program"); }
void __cudaPopCallConfiguration() __attribute__((alias("__cudaPushCallConfiguration")));
void __cudaGetKernel() __attribute__((alias("__cudaPushCallConfiguration")));
void __cudaLaunchKernel() __attribute__((alias("__cudaPushCallConfiguration")));
void __cudaLaunchKernel_ptsz() __attribute__((alias("__cudaPushCallConfiguration")));
}

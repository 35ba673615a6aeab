#include "symbols/symbols.hpp"

#include <cxxabi.h>
#include <link.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace cuguard::detail::emulator {
namespace {

// Empty if the file does not hold that much.
template <class T>
std::vector<T> read_array(std::ifstream& file, std::size_t offset, std::size_t count) {
  std::vector<T> items(count);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(T)));
  if (!file) items.clear();
  return items;
}

class symbol_table {
 public:
  explicit symbol_table(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const auto header = read_array<Elf64_Ehdr>(file, 0, 1);
    if (header.empty()) return;
    const auto sections = read_array<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum);
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) continue;
      const Elf64_Shdr& strings = sections.at(section.sh_link);
      const auto& names = names_.emplace_back(read_array<char>(file, strings.sh_offset, strings.sh_size));
      for (const auto& entry :
           read_array<Elf64_Sym>(file, section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
        if (entry.st_size == 0 || entry.st_name >= names.size()) continue;
        by_offset_.try_emplace(entry.st_value, symbol{&names[entry.st_name], entry.st_size});
      }
    }
  }

  symbol at(std::uintptr_t offset) const {
    const auto found = by_offset_.find(offset);
    return found == by_offset_.end() ? symbol{} : found->second;
  }

  symbol around(std::uintptr_t offset) const {
    const auto after = by_offset_.upper_bound(offset);
    if (after == by_offset_.begin()) return {};
    const auto& [start, found] = *std::prev(after);
    return offset - start < found.bytes ? symbol{found.name, found.bytes, offset - start} : symbol{};
  }

 private:
  std::vector<std::vector<char>> names_;
  std::map<std::uintptr_t, symbol> by_offset_;
};

const symbol_table& table_of(const module_position& position) {
  static auto& tables = *new std::map<std::string, symbol_table>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return tables.try_emplace(position.path, position.path).first->second;
}

}  // namespace

std::optional<module_position> find_module(const void* address) {
  struct search {
    std::uintptr_t address;
    std::optional<module_position> found;
  } state{reinterpret_cast<std::uintptr_t>(address), std::nullopt};

  const auto visit = [](dl_phdr_info* info, std::size_t, void* erased) -> int {
    auto& [wanted, found] = *static_cast<search*>(erased);
    const std::uintptr_t offset = wanted - info->dlpi_addr;
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const auto& segment = info->dlpi_phdr[i];
      if (offset - segment.p_vaddr >= segment.p_memsz) continue;
      if (segment.p_type == PT_LOAD) {
        found = module_position{*info->dlpi_name != '\0' ? info->dlpi_name : "/proc/self/exe", offset,
                                (segment.p_flags & PF_W) != 0};
      }
      if (segment.p_type == PT_GNU_RELRO && found) found->is_writable = false;
    }
    return found.has_value();
  };
  dl_iterate_phdr(visit, &state);
  return state.found;
}

bool is_static_address(const void* address) { return find_module(address).has_value(); }

symbol find_symbol(const void* address) {
  const auto position = find_module(address);
  return position ? table_of(*position).at(position->offset) : symbol{};
}

symbol find_symbol_around(const void* address) {
  const auto position = find_module(address);
  return position ? table_of(*position).around(position->offset) : symbol{};
}

std::string plain_name(const symbol& named) {
  if (!named.name) return {};
  char* const demangled =
      named.name[0] == '_' ? abi::__cxa_demangle(named.name, nullptr, nullptr, nullptr) : nullptr;
  std::string name = demangled ? demangled : named.name;
  std::free(demangled);
  for (const std::string_view noise : {"void ", "(anonymous namespace)::"}) {
    if (const std::size_t at = name.find(noise); at != std::string::npos && (at == 0 || name[at - 1] == ':'))
      name.erase(at, noise.size());
  }
  if (name.back() != ')') return name;
  int depth = 0;
  std::size_t end = name.size();
  do {
    --end;
    depth += (name[end] == ')') - (name[end] == '(');
  } while (depth != 0 && end != 0);
  constexpr std::size_t longest_name = 120;  // Those of Thrust's and CUB's kernels fill a screen.
  const std::size_t arguments = name.find('<');
  return end > longest_name && arguments < end ? name.substr(0, arguments) + "<...>" : name.substr(0, end);
}

}  // namespace cuguard::detail::emulator

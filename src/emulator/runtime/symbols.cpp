#include "runtime/symbols.hpp"

#include <link.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace cuguard::detail::emulator {
namespace {

struct module {
  std::string path;
  std::uintptr_t load_address;
};

std::optional<module> module_holding(const void* address) {
  struct search {
    std::uintptr_t address;
    std::optional<module> found;
  } state{reinterpret_cast<std::uintptr_t>(address), std::nullopt};

  const auto visit = [](dl_phdr_info* info, std::size_t, void* erased) {
    auto& [wanted, found] = *static_cast<search*>(erased);
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const auto& segment = info->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD || wanted - info->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
        continue;
      found = module{*info->dlpi_name != '\0' ? info->dlpi_name : "/proc/self/exe", info->dlpi_addr};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visit, &state);
  return state.found;
}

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

 private:
  std::vector<std::vector<char>> names_;
  std::unordered_map<std::uintptr_t, symbol> by_offset_;
};

}  // namespace

bool is_static_address(const void* address) { return module_holding(address).has_value(); }

symbol find_symbol(const void* address) {
  static auto& tables = *new std::map<std::string, symbol_table>;
  const std::optional<module> home = module_holding(address);
  if (!home) return {};
  const symbol_table& table = tables.try_emplace(home->path, home->path).first->second;
  return table.at(reinterpret_cast<std::uintptr_t>(address) - home->load_address);
}

}  // namespace cuguard::detail::emulator

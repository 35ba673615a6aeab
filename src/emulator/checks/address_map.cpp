#include "checks/address_map.hpp"

#include <cuguard/emulator/rewritten.hpp>

#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

// Each stray access beyond this may cost the process a mapping, of which it has only so many.
constexpr std::size_t harmless_distance = std::size_t{1} << 20;
// Twice the margin that the rewriter puts beside a variable.
constexpr std::size_t variable_reach = 8192;
// The host's own memory may begin right after a variable or a block of the heap.
constexpr std::size_t close_reach = 256;
constexpr std::size_t page_bytes = 4096;

std::uintptr_t number(const void* address) noexcept { return reinterpret_cast<std::uintptr_t>(address); }

std::size_t distance(std::uintptr_t address, std::uintptr_t begin, std::size_t bytes) noexcept {
  if (address < begin) return begin - address;
  return address - begin < bytes ? 0 : address - begin - bytes + 1;
}

std::map<std::uintptr_t, std::size_t>& device_heap() {
  static auto& blocks = *new std::map<std::uintptr_t, std::size_t>;
  return blocks;
}

// nvcc lets a kernel name no writable static of the host's. Those that it may name and that do not register
// are statics of functions, their guards, instances of templates, and the emulator's own.
bool is_host_variable(const symbol& found, const void* address) {
  // What an `extern __shared__` array has become.
  if (found.bytes == sizeof(void*) && found.offset == 0 &&
      *static_cast<void* const*>(address) == dynamic_shared_base())
    return false;
  const std::string_view mangled = found.name;
  if (mangled.substr(0, 8) == "_ZZ4main") return true;
  const std::string name = plain_name(found);
  if (name.find("emulator::kernel_entry<") != std::string::npos ||
      name.find("emulator::registered<") != std::string::npos)
    return true;
  const bool is_built_in =
      name == "threadIdx" || name == "blockIdx" || name == "blockDim" || name == "gridDim";
  return mangled.substr(0, 3) != "_ZZ" && mangled.substr(0, 4) != "_ZGV" &&
         name.find('<') == std::string::npos && name.find("cuguard") == std::string::npos && !is_built_in;
}

}  // namespace

std::string used_range::title() const {
  if (allocation) return allocation->title();
  if (kind == range_kind::heap) return "a block that a kernel allocated";
  if (kind == range_kind::shared && is_near_dynamic_shared(reinterpret_cast<const void*>(begin)))
    return "dynamic shared memory";
  const std::string known = name ? name : plain_name(find_symbol(reinterpret_cast<const void*>(begin)));
  if (known.empty()) return kind == range_kind::shared ? "a shared array" : "a device variable";
  return text_of(kind == range_kind::shared ? "the shared array \"" : "the device variable \"", known, '"');
}

void used_range::add_life(finding& about) const {
  if (allocation) allocation->add_life(about);
}

void note_device_heap(std::uintptr_t address, std::size_t bytes) {
  auto& blocks = device_heap();
  blocks.erase(blocks.lower_bound(address), blocks.lower_bound(address + bytes));
  blocks[address] = bytes;
}

used_range& address_map::add(std::uintptr_t begin, std::size_t bytes, range_kind kind) {
  used_range& range = ranges_[begin];
  if (range.history) return range;
  range.begin = begin;
  range.bytes = bytes;
  range.kind = kind;
  range.history = std::make_unique<memory_history>(bytes);
  return range;
}

located address_map::unchecked(std::uintptr_t begin, std::size_t bytes, range_kind kind) {
  used_range& range = unchecked_[begin];
  range.begin = begin;
  range.bytes = bytes;
  range.kind = kind;
  return {&range};
}

used_range& address_map::add(const std::shared_ptr<region>& allocation) {
  // What is gone holds nothing, so that every access to it is a stray one.
  used_range& range = add(allocation->begin, allocation->is_gone ? 0 : allocation->bytes, range_kind::global);
  range.allocation = allocation;
  return range;
}

located address_map::locate(std::uintptr_t address, used_range* last_used) {
  const auto* const pointer = reinterpret_cast<const void*>(address);
  if (const auto after = ranges_.upper_bound(address); after != ranges_.begin()) {
    used_range& known = std::prev(after)->second;
    if (known.holds(address, 1)) return {&known, known.kind != range_kind::variable};
  }
  if (const auto after = unchecked_.upper_bound(address); after != unchecked_.begin()) {
    if (used_range& known = std::prev(after)->second;
        known.holds(address, 1) && known.kind != range_kind::heap)
      return {&known};
  }
  if (memory_.is_reserved(pointer)) return locate_in_arena(address, last_used);
  if (const auto registered = region_table::instance().find(address)) return {&add(registered)};

  const auto& arguments = call_.argument_storage();
  if (address - number(arguments.data()) < arguments.size())
    return unchecked(number(arguments.data()), arguments.size());
  if (const auto after = device_heap().upper_bound(address); after != device_heap().begin()) {
    const auto [begin, bytes] = *std::prev(after);
    const std::size_t reach = allows_host_ ? 0 : close_reach;
    if (distance(address, begin, bytes) <= reach) return unchecked(begin, bytes, range_kind::heap);
  }
  const located found = locate_static(address, last_used);
  if (found.range || !allows_host_ || address < harmless_distance) return found;
  return unchecked(address / page_bytes * page_bytes, page_bytes);
}

located address_map::locate_in_arena(std::uintptr_t address, used_range* last_used) {
  const auto nearest = region_table::instance().nearest(address);
  if (!nearest) return {};
  const bool is_near = distance(address, nearest->begin, nearest->bytes) <= harmless_distance;
  if (!is_near && last_used && last_used->allocation) return {last_used};
  return {&add(nearest), is_near};
}

used_range* address_map::nearest_variable(std::uintptr_t address, std::size_t reach) {
  if (!variables_) variables_ = memory_.list_variables();
  const memory_range* nearest = nullptr;
  for (const memory_range& each : *variables_) {
    const std::size_t away = distance(address, number(each.address), each.bytes);
    if (away > reach) continue;
    reach = away;
    nearest = &each;
  }
  return nearest ? &add(number(nearest->address), nearest->bytes, range_kind::variable) : nullptr;
}

located address_map::locate_static(std::uintptr_t address, used_range* last_used) {
  const auto* const pointer = reinterpret_cast<const void*>(address);
  const auto note_shared = [&](const shared_variable& found, bool is_poisoned) {
    used_range& range = add(number(found.address), found.bytes, range_kind::shared);
    range.name = found.name;
    if (is_poisoned && !std::exchange(range.is_poisoned, true) && found.name) poisoned_.push_back(&range);
    return located{&range, true};
  };
  if (is_near_dynamic_shared(pointer))
    return note_shared({static_cast<std::byte*>(dynamic_shared_base()), call_.shape().shared_bytes, nullptr},
                       true);
  if (const auto shared = find_shared_variable(pointer)) return note_shared(*shared, shared->name != nullptr);
  if (used_range* const variable = nearest_variable(address, 0)) return {variable};
  if (pointer == &running_kernel) return unchecked(address, sizeof running_kernel);

  const auto module = find_module(pointer);
  if (!module) {
    // A negative index in an unsigned type leads this far, and a card's 32-bit shared addresses wrap around.
    for (std::uintptr_t element_bytes = 1; element_bytes <= 16; element_bytes *= 2) {
      const std::uintptr_t wrapped = address - (element_bytes << 32);
      const auto* const meant = reinterpret_cast<const void*>(wrapped);
      if (is_near_dynamic_shared(meant) || find_shared_variable(meant))
        return {locate_static(wrapped, nullptr).range};
    }
    return {allows_host_ ? nullptr : nearest_variable(address, close_reach)};
  }
  const symbol found = find_symbol_around(pointer);
  const bool is_margin =
      found.name && std::string_view(found.name).find("cuguard_margin_") != std::string_view::npos;
  const bool is_hosts = found.name && is_host_variable(found, pointer);
  if (found.name && !is_margin && !is_hosts) return unchecked(address - found.offset, found.bytes);
  if (!module->is_writable) return unchecked(address / page_bytes * page_bytes, page_bytes);
  if (last_used && (last_used->kind == range_kind::shared || last_used->kind == range_kind::variable))
    return {last_used, is_margin};
  if (is_hosts) return {nearest_variable(address, close_reach)};
  if (!found.name && !find_symbol(call_.kernel()).name)
    return unchecked(address, 16);  // A stripped module tells nothing.
  used_range* const variable = nearest_variable(address, variable_reach);
  return variable ? located{variable, is_margin} : unchecked(address, 16);
}

void address_map::poison_shared_memory() const noexcept {
  poison_shared(dynamic_shared_base(), call_.shape().shared_bytes);
  for (const used_range* const each : poisoned_)
    poison_shared(reinterpret_cast<void*>(each->begin), each->bytes);
}

}  // namespace cuguard::detail::emulator

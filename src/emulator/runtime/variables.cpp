#include "runtime/variables.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <cuguard/emulator/variables.hpp>
#include <mutex>

#include "device/fatal.hpp"
#include "device/limits.hpp"
#include "runtime/status.hpp"
#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {

struct variable {
  struct alignas(limits::allocation_alignment) chunk {
    std::byte bytes[limits::allocation_alignment];
  };

  variable(const volatile void* where, std::size_t size, variable_kind what)
      : address(static_cast<std::byte*>(const_cast<void*>(where))), bytes(size), kind(what) {
    const bool is_zero = std::all_of(address, address + bytes, [](std::byte b) { return b == std::byte{}; });
    if (!is_zero) initial.assign(address, address + bytes);
  }

  std::byte* on(int device) {
    if (device == 0 || kind != variable_kind::per_device) return address;
    const auto [entry, is_new] = copies.try_emplace(device, bytes / sizeof(chunk) + 1);
    auto* const copy = reinterpret_cast<std::byte*>(entry->second.data());
    if (is_new) std::copy(initial.begin(), initial.end(), copy);
    return copy;
  }

  std::byte* address;
  std::size_t bytes;
  variable_kind kind;
  /// Empty for zeros, which is what large variables hold.
  std::vector<std::byte> initial;
  std::map<int, std::vector<chunk>> copies;
  unsigned registrations = 0;
};

namespace {

// Variables register before main, which must not start the machine: the program may yet set its environment.
struct variable_registry {
  std::mutex lock;
  std::map<const volatile void*, std::shared_ptr<variable>> variables;
  std::atomic<bool> has_unlisted{false};

  static variable_registry& instance() {
    static auto& only = *new variable_registry;
    return only;
  }
};

// Equal values are not written, since a variable that did not register may lie in read-only memory.
void assign(std::byte* to, const std::vector<std::byte>& value) {
  if (!std::equal(value.begin(), value.end(), to)) std::copy(value.begin(), value.end(), to);
}

// Variable templates, and files that the rewriter does not see, register nothing. The symbol table has them.
std::shared_ptr<variable> find_or_adopt(const void* symbol) {
  variable_registry& registry = variable_registry::instance();
  {
    const std::lock_guard lock(registry.lock);
    const auto found = registry.variables.find(symbol);
    if (found != registry.variables.end()) return found->second;
  }
  // Not under the registry's lock, which a library that is being loaded takes after the loader's.
  require(is_static_address(symbol), cudaErrorInvalidSymbol);
  auto adopted = std::make_shared<variable>(symbol, find_symbol(symbol).bytes, variable_kind::per_device);
  const std::lock_guard lock(registry.lock);
  return registry.variables.try_emplace(symbol, std::move(adopted)).first->second;
}

const allocation& list(memory_table& memory, variable& known, int device) {
  std::byte* const address = known.on(device);
  const bool is_managed = known.kind == variable_kind::managed;
  if (!memory.find(address))
    memory.add(
        {address, known.bytes, is_managed ? memory_kind::managed_symbol : memory_kind::symbol, device});
  const allocation& listed = *memory.find(address);
  require(listed.is_symbol() && listed.address == address, cudaErrorInvalidSymbol);
  return listed;
}

}  // namespace

variable_registration::variable_registration(const volatile void* address, std::size_t bytes,
                                             variable_kind kind)
    : address_(address) {
  variable_registry& registry = variable_registry::instance();
  const std::lock_guard lock(registry.lock);
  std::shared_ptr<variable>& entry = registry.variables[address];
  if (!entry) entry = std::make_shared<variable>(address, bytes, kind);
  ++entry->registrations;
  if (kind == variable_kind::managed) registry.has_unlisted = true;
}

variable_registration::~variable_registration() {
  variable_registry& registry = variable_registry::instance();
  const std::lock_guard lock(registry.lock);
  const auto found = registry.variables.find(address_);
  if (--found->second->registrations == 0) registry.variables.erase(found);
}

const allocation& find_variable(memory_table& memory, const void* symbol, int device) {
  const std::shared_ptr<variable> found = find_or_adopt(symbol);
  // Without a size there is nothing to make another device's copy from.
  require(found->bytes != 0 || device == 0, cudaErrorInvalidSymbol);
  return list(memory, *found, device);
}

bool is_constant_variable(const void* symbol) {
  return find_or_adopt(symbol)->kind == variable_kind::constant;
}

void list_managed_variables(memory_table& memory) {
  variable_registry& registry = variable_registry::instance();
  if (!registry.has_unlisted) return;
  const std::lock_guard lock(registry.lock);
  registry.has_unlisted = false;
  for (const auto& [address, known] : registry.variables) {
    if (known->kind == variable_kind::managed) list(memory, *known, 0);
  }
}

std::vector<memory_range> list_variables() {
  variable_registry& registry = variable_registry::instance();
  const std::lock_guard lock(registry.lock);
  std::vector<memory_range> all;
  for (const auto& [address, known] : registry.variables) {
    all.push_back({known->address, known->bytes});
    for (const auto& [device, copy] : known->copies) all.push_back({copy.data(), known->bytes});
  }
  return all;
}

void reset_variables(int device) {
  variable_registry& registry = variable_registry::instance();
  const std::lock_guard lock(registry.lock);
  registry.has_unlisted = true;
  for (const auto& [address, known] : registry.variables) {
    if (device != 0) {
      known->copies.erase(device);
    } else {
      assign(known->address, known->initial.empty() ? std::vector<std::byte>(known->bytes) : known->initial);
    }
  }
}

variables_in_place::variables_in_place(int device) {
  if (device == 0) return;
  variable_registry& registry = variable_registry::instance();
  const std::lock_guard lock(registry.lock);
  for (const auto& [address, known] : registry.variables) {
    if (known->kind != variable_kind::per_device) continue;
    std::byte* const copy = known->on(device);
    loans_.push_back(
        {known, copy, {copy, copy + known->bytes}, {known->address, known->address + known->bytes}});
  }
  for (const loan& taken : loans_) assign(taken.borrowed->address, taken.copy_before);
}

// The kernel may have written to the static by its name, and to the copy through cudaGetSymbolAddress.
variables_in_place::~variables_in_place() {
  for (const loan& taken : loans_) {
    std::byte* const named = taken.borrowed->address;
    const std::vector<std::byte>& before = taken.copy_before;
    if (!std::equal(before.begin(), before.end(), named)) {
      if (!std::equal(before.begin(), before.end(), taken.copy)) {
        fatal(
            "a kernel wrote to a __device__ variable both by name and through cudaGetSymbolAddress, "
            "which is supported on device 0 only");
      }
      std::memcpy(taken.copy, named, before.size());
    }
    assign(named, taken.static_before);
  }
}

}  // namespace cuguard::detail::emulator

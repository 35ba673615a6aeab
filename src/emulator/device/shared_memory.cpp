#include "device/shared_memory.hpp"

#include <algorithm>
#include <cuguard/emulator/rewritten.hpp>
#include <mutex>

#include "device/limits.hpp"
#include "device/settings.hpp"

namespace cuguard::detail::emulator {
namespace {

lone_shared<std::byte[limits::opt_in_shared_bytes]> dynamic_storage;
constexpr auto& dynamic_shared = dynamic_storage.value;

// Variables at namespace scope register from static initialisers, which do not hold the machine's lock.
std::mutex variables_mutex;

std::vector<shared_variable>& variables() {
  static auto& all = *new std::vector<shared_variable>;
  return all;
}

}  // namespace

void* dynamic_shared_base() noexcept { return dynamic_shared; }

void poison_shared(void* address, std::size_t bytes) noexcept {
  std::fill_n(static_cast<std::uint32_t*>(address), (bytes + 3) / 4, shared_poison);
}

void register_shared_variable(const volatile void* address, std::size_t bytes, const char* name) noexcept {
  auto* const first = static_cast<std::byte*>(const_cast<void*>(address));
  if (name && checks_are_allowed()) poison_shared(first, bytes);
  const std::lock_guard lock(variables_mutex);
  variables().push_back({first, bytes, name});
}

std::optional<shared_variable> find_shared_variable(const void* address) {
  const std::lock_guard lock(variables_mutex);
  for (const shared_variable& each : variables()) {
    const std::size_t margin = each.name ? shared_margin : 0;
    const auto start = reinterpret_cast<std::uintptr_t>(each.address) - margin;
    if (reinterpret_cast<std::uintptr_t>(address) - start < each.bytes + 2 * margin) return each;
  }
  return std::nullopt;
}

bool is_near_dynamic_shared(const void* address) noexcept {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&dynamic_storage) <
         sizeof dynamic_storage;
}

bool is_shared_memory(const void* address) noexcept {
  const auto holds = [&](const shared_variable& v) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(v.address) < v.bytes;
  };
  const std::lock_guard lock(variables_mutex);
  return holds({dynamic_shared, sizeof dynamic_shared, nullptr}) ||
         std::any_of(variables().begin(), variables().end(), holds);
}

void shared_memory_copy::save(std::size_t dynamic_bytes) {
  const std::lock_guard lock(variables_mutex);
  dynamic_.assign(dynamic_shared, dynamic_shared + dynamic_bytes);
  variables_.clear();
  for (const auto& [address, bytes, name] : variables())
    variables_.insert(variables_.end(), address, address + bytes);
}

void shared_memory_copy::restore() const noexcept {
  const std::lock_guard lock(variables_mutex);
  std::copy(dynamic_.begin(), dynamic_.end(), dynamic_shared);
  std::size_t offset = 0;
  for (const auto& [address, bytes, name] : variables()) {
    if (offset == variables_.size()) break;  // The rest registered after the copy was made.
    std::copy_n(variables_.data() + offset, bytes, address);
    offset += bytes;
  }
}

}  // namespace cuguard::detail::emulator

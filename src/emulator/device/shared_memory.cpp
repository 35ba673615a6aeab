#include "device/shared_memory.hpp"

#include <algorithm>
#include <cuguard/emulator/rewritten.hpp>
#include <mutex>

#include "device/limits.hpp"

namespace cuguard::detail::emulator {
namespace {

struct shared_variable {
  std::byte* address;
  std::size_t bytes;
};

alignas(1024) std::byte dynamic_shared[limits::opt_in_shared_bytes];

// Variables at namespace scope register from static initialisers, which do not hold the machine's lock.
std::mutex variables_mutex;

std::vector<shared_variable>& variables() {
  static auto& all = *new std::vector<shared_variable>;
  return all;
}

}  // namespace

void* dynamic_shared_base() noexcept { return dynamic_shared; }

void register_shared_variable(const volatile void* address, std::size_t bytes) noexcept {
  const std::lock_guard lock(variables_mutex);
  variables().push_back({static_cast<std::byte*>(const_cast<void*>(address)), bytes});
}

bool is_shared_memory(const void* address) noexcept {
  const auto holds = [&](const shared_variable& v) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(v.address) < v.bytes;
  };
  const std::lock_guard lock(variables_mutex);
  return holds({dynamic_shared, sizeof dynamic_shared}) ||
         std::any_of(variables().begin(), variables().end(), holds);
}

void shared_memory_copy::save(std::size_t dynamic_bytes) {
  const std::lock_guard lock(variables_mutex);
  dynamic_.assign(dynamic_shared, dynamic_shared + dynamic_bytes);
  variables_.clear();
  for (const auto& [address, bytes] : variables())
    variables_.insert(variables_.end(), address, address + bytes);
}

void shared_memory_copy::restore() const noexcept {
  const std::lock_guard lock(variables_mutex);
  std::copy(dynamic_.begin(), dynamic_.end(), dynamic_shared);
  std::size_t offset = 0;
  for (const auto& [address, bytes] : variables()) {
    if (offset == variables_.size()) break;  // The rest registered after the copy was made.
    std::copy_n(variables_.data() + offset, bytes, address);
    offset += bytes;
  }
}

}  // namespace cuguard::detail::emulator

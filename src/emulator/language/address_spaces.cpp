#include <cuguard/emulator/address_spaces.hpp>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

bool is_local_memory(const void* address) noexcept {
  const auto bottom = reinterpret_cast<std::uintptr_t>(block::running().current().stack.stack_bottom());
  return reinterpret_cast<std::uintptr_t>(address) - bottom < worker_stack_bytes;
}

}  // namespace cuguard::detail::emulator

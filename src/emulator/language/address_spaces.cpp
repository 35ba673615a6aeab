#include <cuguard/emulator/address_spaces.hpp>

#include "device/block.hpp"

namespace cuguard::detail::emulator {

bool is_local_memory(const void* address) noexcept {
  return block::running().current().has_on_stack(address);
}

}  // namespace cuguard::detail::emulator

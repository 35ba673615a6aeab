#include "device/volatiles.hpp"

#include <cuguard/emulator/progress.hpp>

#include "device/block.hpp"

namespace cuguard::detail::emulator {
namespace {

// More than the turns after which a rewritten loop yields, since that knows its line.
constexpr unsigned loads_per_yield = 256;

// Lanes at different places go on in the order of their code.
void keep_step_at(block& running, const void* from) noexcept {
  running.current().hook_caller = from;
  running.meet_in_warp(warp_operation::keep_step, ~0U, site_of_hook, reinterpret_cast<std::uintptr_t>(from));
}

bool needs_no_care(const worker& self, const void* address) noexcept {
  return self.volatiles.is_in_lockstep_store || self.has_on_stack(address);
}

}  // namespace

void note_lockstep_store(bool is_in_progress) noexcept {
  block::running().current().volatiles.is_in_lockstep_store = is_in_progress;
}

void before_volatile_load(const void* address, const void* from) noexcept {
  block& running = block::running();
  worker& self = running.current();
  if (needs_no_care(self, address)) return;
  if (std::exchange(self.volatiles.has_stored, false)) {
    keep_step_at(running, from);
  } else if (++self.volatiles.loads >= loads_per_yield) {
    self.hook_caller = from;
    running.yield(site_of_hook);
  }
}

void before_volatile_store(const void* address, const void* from) noexcept {
  block& running = block::running();
  worker& self = running.current();
  if (needs_no_care(self, address) || !is_shared_memory(address)) return;
  self.volatiles.has_stored = true;
  keep_step_at(running, from);
}

}  // namespace cuguard::detail::emulator

// What the library asks of the emulator. These are no runtime calls: they leave the last error alone.
#include "runtime/machine.hpp"

using namespace cuguard::detail::emulator;

// Labels an allocation for reports.
extern "C" void cuguard_emulator_name_allocation(const void* address, const char* description) {
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  m.memory.name(address, description ? description : "");
}

extern "C" bool cuguard_emulator_has_started() { return machine::has_started(); }

// What the library asks of the emulator. These are no runtime calls: they leave the last error alone.
#include "checks/regions.hpp"
#include "runtime/machine.hpp"

using namespace cuguard::detail::emulator;

extern "C" void cuguard_emulator_name_allocation(const void* address, const char* description) {
  machine& m = machine::instance();
  const std::lock_guard lock(m.lock);
  m.memory.name(address, description ? description : "");
}

extern "C" bool cuguard_emulator_has_started() { return machine::has_started(); }

extern "C" caller* cuguard_emulator_caller() { return &current_caller(); }

extern "C" void cuguard_emulator_keep_findings() { keep_findings(); }

extern "C" bool cuguard_emulator_has_findings() { return has_kept_findings(); }

extern "C" void cuguard_emulator_take_findings(std::vector<finding>& taken) { taken = take_kept_findings(); }

#include "faults/emulator_findings.hpp"

#include "cuda/emulator.hpp"
#include "records/lasting_text.hpp"
#include "report/fault_queue.hpp"

namespace cuguard::detail {
namespace {

errc kind_of(emulator::mistake found) {
  switch (found) {
    case emulator::mistake::out_of_bounds:
    case emulator::mistake::wide_shift: return errc::out_of_bounds;
    case emulator::mistake::use_after_free: return errc::stale_view;
    case emulator::mistake::null_pointer: return errc::unallocated;
    case emulator::mistake::host_pointer: return errc::wrong_memory_space;
    case emulator::mistake::misaligned: return errc::misaligned;
    case emulator::mistake::uninitialized: return errc::uninitialized;
    case emulator::mistake::unordered: return errc::unordered;
    case emulator::mistake::data_race:
    case emulator::mistake::divergent_barrier: break;
  }
  return errc::data_race;
}

report to_report(const emulator::finding& found) {
  report result(kind_of(found.kind), {});
  result.headline = found.headline;
  for (const auto& [label, text] : found.lines) result.add(label, text);
  result.hint(found.hint);
  result.info.index = found.index;
  result.info.extent = found.extent;
  result.deferred = true;
  result.names_its_line = !found.is_fault;
  return result;
}

}  // namespace

void claim_emulator_findings() noexcept {
  if (runs_on_emulator()) cuguard_emulator_keep_findings();
}

bool has_emulator_findings() noexcept { return runs_on_emulator() && cuguard_emulator_has_findings(); }

void queue_emulator_findings() {
  if (!has_emulator_findings()) return;
  std::vector<emulator::finding> taken;
  cuguard_emulator_take_findings(taken);
  for (const emulator::finding& found : taken) {
    const site at{lasting_copy(found.file), found.line_number};
    if (!found.is_fault) {
      queue_warning(to_report(found), at);
    } else if (!is_fault_queued(at)) {
      queue_fault(to_report(found), {}, at);
    }
  }
}

}  // namespace cuguard::detail

#include "api/call.hpp"

#include "faults/collection.hpp"
#include "faults/emulator_findings.hpp"
#include "faults/exit.hpp"
#include "records/runtime_errors.hpp"
#include "records/source_files.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"
#include "report/settings.hpp"
#include "report/warnings.hpp"

namespace cuguard::detail {

source_file::source_file(const char* name, bool checked, file_calls calls) noexcept {
  if (checked) {
    watch_for_any_end();
    claim_emulator_findings();
  }
  add_source_file(*this, name, checked, calls);
}

source_file::~source_file() { remove_source_file(*this); }

context_state& enter_context(site at) {
  context_state& current = current_state();
  // A bad value is complained of now, and not only once there is a warning.
  [[maybe_unused]] static const auto policy = settings::warnings();
  watch_for_exit();
  claim_emulator_findings();
  connect_kernels(current);
  warn_of_mixed_modes(at);
  return current;
}

void throw_queued_fault(cudaError_t status, site at) {
  std::optional<report> fault = take_fault();
  if (!fault) return;
  succeeded(status);
  // The report says so if the context has been lost since.
  if (context_state* const home = kills_context(status) ? nullptr : find_current_state()) {
    const relaxed_capture relaxed;
    status = cudaStreamQuery(home->private_stream);
    succeeded(status);
  }
  if (kills_context(status)) {
    mark_context_lost();
    fault = report_context_lost_since(std::move(*fault), status);
  }
  raise(*fault, at);
}

void throw_status(cudaError_t status, const char* call, site at) {
  const report failure = describe_status(status, call);
  if (failure.info.context_lost) {
    // An earlier finding is the likelier cause, and one that a destructor made says the same as this.
    collect_faults(collection::from_host_memory);
    throw_queued_fault(status, at);
  }
  raise(failure, at);
}

}  // namespace cuguard::detail

std::function<void(const cuguard::error&)> cuguard::set_warning_handler(
    std::function<void(const error&)> handler) {
  return detail::exchange_warning_handler(std::move(handler));
}

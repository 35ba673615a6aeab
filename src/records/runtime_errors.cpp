#include "records/runtime_errors.hpp"

#include "cuda/runtime.hpp"
#include "records/launch_log.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"

namespace cuguard::detail {

report describe_status(cudaError_t status, const char* call) {
  cudaGetLastError();
  if (!kills_context(status)) return report_status(status, call);
  mark_context_lost();
  return report_lost_context(status, call, unsettled_launches());
}

void check_later(cudaError_t status, const char* call) noexcept try {
  if (succeeded(status) || status == cudaErrorCudartUnloading) return;
  if (kills_context(status) && is_context_lost()) return;
  queue_fault(describe_status(status, call), std::this_thread::get_id());
} catch (const std::bad_alloc&) {
  print_without_memory(status, call);
}

}  // namespace cuguard::detail

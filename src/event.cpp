#include "faults.hpp"
#include "mailbox.hpp"
#include "shared_stream.hpp"

#include <cuguard/stream.hpp>

namespace cuguard {

event::event(detail::site at) : context_(&detail::connected_context({"event", at})) {
  detail::check(cudaEventCreateWithFlags(&handle_, cudaEventDefault), {"event", at});
}

event::~event() {
  if (handle_ == nullptr || !context_->alive()) return;
  const detail::context_scope scope = context_->enter();
  detail::check_later(cudaEventDestroy(handle_), "an event's destructor");
}

cudaEvent_t event::get(detail::site at) const {
  if (handle_ == nullptr) detail::raise(detail::report_moved_from("event"), at);
  return handle_;
}

void event::record(stream_ref on, detail::site at) {
  detail::shared_stream::expect_alive(on, at);
  detail::check(cudaEventRecord(get(at), on.get()), {"record", at});
}

void event::synchronize(detail::site at) const { detail::wait_for_event(get(at), {"synchronize", at}); }

bool event::ready(detail::site at) const {
  const detail::relaxed_capture relaxed;
  const cudaError_t status = cudaEventQuery(get(at));
  if (status != cudaErrorNotReady) detail::check(status, {"ready", at});
  return status == cudaSuccess;
}

float elapsed_ms(const event& start, const event& stop, detail::site at) {
  const detail::call_site call{"elapsed_ms", at};
  detail::wait_for_event(start.get(at), call);
  detail::wait_for_event(stop.get(at), call);
  float milliseconds = 0;
  detail::check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), call);
  return milliseconds;
}

}  // namespace cuguard

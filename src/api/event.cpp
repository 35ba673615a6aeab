#include "api/call.hpp"
#include "api/wait.hpp"
#include "records/runtime_errors.hpp"
#include "records/streams.hpp"
#include "report/launch_messages.hpp"
#include "report/messages.hpp"

#include <cuguard/stream.hpp>

namespace cuguard {

struct detail::event_timing {
  static void expect(const event& e, const char* which, site at) {
    if (!e.timed_) raise(report_untimed_event(which), at);
  }
};

event::event(source_line at) : event(true, at) {}

event::event(detail::no_timing_t, source_line at) : event(false, at) {}

event::event(bool timed, detail::site at)
    : context_(detail::public_call({"event", at}, [&] { return &detail::enter_context(at); })),
      timed_(timed) {
  const unsigned flags = timed ? cudaEventDefault : cudaEventDisableTiming;
  detail::check_call(cudaEventCreateWithFlags(&handle_, flags), {"event", at});
}

event::~event() {
  if (handle_ == nullptr || !context_->alive()) return;
  const detail::context_scope scope = context_->enter();
  detail::check_later(cudaEventDestroy(handle_), "an event's destructor");
}

cudaEvent_t event::get(source_line at) const {
  if (handle_ == nullptr) detail::raise(detail::report_moved_from("event"), at);
  return handle_;
}

void event::record(stream_ref on, source_line at) {
  detail::shared_stream::expect_alive(on, at);
  detail::check_call(cudaEventRecord(get(at), on.get()), {"record", at});
}

void event::synchronize(source_line at) const {
  detail::public_call({"synchronize", at}, [&] { detail::wait_for_event(get(at), at); });
}

bool event::ready(source_line at) const {
  const detail::relaxed_capture relaxed;
  const cudaError_t status = cudaEventQuery(get(at));
  if (status != cudaErrorNotReady) detail::check_call(status, {"ready", at});
  return status == cudaSuccess;
}

float elapsed_ms(const event& start, const event& stop, source_line at) {
  detail::event_timing::expect(start, "start", at);
  detail::event_timing::expect(stop, "stop", at);
  const detail::call_site call{"elapsed_ms", at};
  detail::public_call(call, [&] {
    for (const event* e : {&start, &stop}) detail::wait_for_event(e->get(at), at);
  });
  float milliseconds = 0;
  detail::check_call(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), call);
  return milliseconds;
}

}  // namespace cuguard

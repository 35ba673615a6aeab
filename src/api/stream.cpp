#include "api/call.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "records/streams.hpp"
#include "report/launch_messages.hpp"
#include "report/messages.hpp"

namespace cuguard {
namespace detail {
namespace {

shared_stream* create_stream(unsigned flags, stream_priority urgency, site at) {
  const auto shared = public_call(
      {"stream", at}, [&] { return std::make_shared<shared_stream>(enter_context(at), flags, urgency, at); });
  shared->users_share = shared;
  return shared.get();
}

}  // namespace
}  // namespace detail

stream_ref::stream_ref(const stream& owner, source_line at) : owner_(owner.shared_) {
  if (owner_ == nullptr) detail::raise(detail::report_moved_from("stream"), at);
  handle_ = owner_->handle;
  serial_ = owner_->serial;
}

void stream_ref::synchronize(source_line at) const {
  detail::shared_stream::expect_alive(*this, at);
  const detail::context_scope scope = detail::shared_stream::enter(*this);
  detail::public_call({"synchronize", at}, [&] {
    detail::wait_for_stream(handle_, at);
    detail::tell_checks(&detail::check::synchronized);
  });
}

void stream_ref::wait(const event& e, source_line at) const { wait_for_handle(e.get(at), at); }

void stream_ref::wait_for_handle(cudaEvent_t awaited, detail::site at) const {
  detail::shared_stream::expect_alive(*this, at);
  if (awaited == nullptr) detail::raise(detail::report_null_event(), at);
  detail::check_call(cudaStreamWaitEvent(handle_, awaited, 0), {"wait", at});
}

int stream_ref::priority(source_line at) const {
  detail::shared_stream::expect_alive(*this, at);
  // Remembered, because the runtime may refuse questions about a stream that is being captured.
  if (owner_ != nullptr) return owner_->priority;
  int value = 0;
  detail::check_call(cudaStreamGetPriority(handle_, &value), {"priority", at});
  return value;
}

stream::stream(source_line at) : stream(stream_priority::normal, at) {}

stream::stream(detail::non_blocking_t, source_line at) : stream(non_blocking, stream_priority::normal, at) {}

stream::stream(stream_priority urgency, source_line at)
    : shared_(detail::create_stream(cudaStreamDefault, urgency, at)) {}

stream::stream(detail::non_blocking_t, stream_priority urgency, source_line at)
    : shared_(detail::create_stream(cudaStreamNonBlocking, urgency, at)) {}

stream::~stream() {
  if (shared_ != nullptr) std::exchange(shared_->users_share, nullptr);
}

}  // namespace cuguard

#include "api/call.hpp"
#include "api/wait.hpp"
#include "records/streams.hpp"
#include "report/messages.hpp"

namespace cuguard {
namespace detail {
namespace {

shared_stream* create_stream(unsigned flags, site at) {
  const auto shared = public_call(
      {"stream", at}, [&] { return std::make_shared<shared_stream>(enter_context(at), flags, at); });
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
  detail::public_call({"synchronize", at}, [&] { detail::wait_for_stream(handle_, at); });
}

void stream_ref::wait(const event& e, source_line at) const {
  detail::shared_stream::expect_alive(*this, at);
  detail::check_call(cudaStreamWaitEvent(handle_, e.get(at), 0), {"wait", at});
}

stream::stream(source_line at) : shared_(detail::create_stream(cudaStreamDefault, at)) {}

stream::stream(detail::non_blocking_t, source_line at)
    : shared_(detail::create_stream(cudaStreamNonBlocking, at)) {}

stream::~stream() {
  if (shared_ != nullptr) std::exchange(shared_->users_share, nullptr);
}

}  // namespace cuguard

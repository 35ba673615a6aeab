#include "faults.hpp"
#include "lasting_text.hpp"
#include "mailbox.hpp"
#include "shared_stream.hpp"
#include "stream_order.hpp"

#include <algorithm>
#include <set>

namespace cuguard {
namespace detail {
namespace {

struct stream_list {
  std::mutex mutex;
  std::set<const shared_stream*> streams;
  unsigned long long made = 0;
};

shared_stream* create_stream(unsigned flags, site at) {
  const auto shared = std::make_shared<shared_stream>(flags, at);
  shared->users_share = shared;
  return shared.get();
}

}  // namespace

shared_stream::shared_stream(unsigned flags, site at)
    : home(connected_context({"stream", at})), created(lasting(at)) {
  check(cudaStreamCreateWithFlags(&handle, flags), {"stream", at});

  auto& list = forever<stream_list>();
  const std::lock_guard lock(list.mutex);
  list.streams.insert(this);
  serial = ++list.made;
  if (flags == cudaStreamNonBlocking || list.streams.size() > 1) note_concurrent_streams();
}

shared_stream::~shared_stream() {
  {
    auto& list = forever<stream_list>();
    const std::lock_guard lock(list.mutex);
    list.streams.erase(this);
  }
  if (!home.alive()) return;
  const context_scope scope = home.enter();
  check_later(cudaStreamDestroy(handle), "a stream's destructor");
}

void shared_stream::expect_alive(const stream_ref& on, site at) {
  if (on.owner_ == nullptr) return;
  auto& list = forever<stream_list>();
  std::unique_lock lock(list.mutex);
  if (list.streams.count(on.owner_) != 0 && on.owner_->serial == on.serial_) return;
  lock.unlock();
  raise(report_dead_stream(), at);
}

bool any_owned_stream_is_capturing() {
  auto& list = forever<stream_list>();
  const std::lock_guard lock(list.mutex);
  return std::any_of(list.streams.begin(), list.streams.end(),
                     [](const shared_stream* s) { return s->home.alive() && is_capturing(s->handle); });
}

}  // namespace detail

stream_ref::stream_ref(const stream& owner, detail::site at) : owner_(owner.shared_) {
  if (owner_ == nullptr) detail::raise(detail::report_moved_from("stream"), at);
  handle_ = owner_->handle;
  serial_ = owner_->serial;
}

void stream_ref::synchronize(detail::site at) const {
  detail::shared_stream::expect_alive(*this, at);
  const detail::context_scope scope = detail::shared_stream::enter(*this);
  detail::wait_for_stream(handle_, {"synchronize", at});
}

void stream_ref::wait(const event& e, detail::site at) const {
  detail::shared_stream::expect_alive(*this, at);
  detail::check(cudaStreamWaitEvent(handle_, e.get(at), 0), {"wait", at});
}

stream::stream(detail::site at) : shared_(detail::create_stream(cudaStreamDefault, at)) {}

stream::stream(detail::non_blocking_t, detail::site at)
    : shared_(detail::create_stream(cudaStreamNonBlocking, at)) {}

stream::~stream() {
  if (shared_ != nullptr) std::exchange(shared_->users_share, nullptr);
}

void synchronize(detail::site at) { detail::wait_for_device({"synchronize", at}); }

}  // namespace cuguard

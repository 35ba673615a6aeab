#include "records/streams.hpp"

#include "cuda/capture.hpp"
#include "cuda/forever.hpp"
#include "records/lasting_text.hpp"
#include "records/runtime_errors.hpp"
#include "report/messages.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace cuguard::detail {
namespace {

std::atomic<bool> may_overlap{false};
std::atomic<unsigned long long> streams_ended{0};

struct stream_list {
  std::mutex mutex;
  std::set<const shared_stream*> streams;
  unsigned long long made = 0;
};

int nearest_supported(stream_priority urgency) {
  if (urgency == stream_priority::normal) return 0;
  int lowest = 0;
  int highest = 0;
  check_cuda(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  return std::clamp(static_cast<int>(urgency), highest, lowest);
}

}  // namespace

shared_stream::shared_stream(context_state& owner, unsigned flags, stream_priority urgency, site at)
    : home(owner), created(lasting(at)), priority(nearest_supported(urgency)) {
  check_cuda(cudaStreamCreateWithPriority(&handle, flags, priority));

  auto& list = forever<stream_list>();
  const std::lock_guard lock(list.mutex);
  list.streams.insert(this);
  serial = ++list.made;
  if (flags == cudaStreamNonBlocking || list.streams.size() > 1) may_overlap = true;
}

shared_stream::~shared_stream() {
  {
    auto& list = forever<stream_list>();
    const std::lock_guard lock(list.mutex);
    list.streams.erase(this);
    ++streams_ended;
  }
  if (!home.alive()) return;
  const context_scope scope = home.enter();
  if (const auto hook = before_end.load()) hook(*this);
  check_later(cudaStreamDestroy(handle), "a stream's destructor");
}

void shared_stream::expect_alive(const stream_ref& on, site at) {
  if (on.owner_ == nullptr) return;
  // Until some stream ends, this thread need not take the lock again for those that it has found alive.
  thread_local std::pair<unsigned long long, unsigned long long> found_alive[8];
  auto& remembered = found_alive[on.serial_ % std::size(found_alive)];
  const std::pair asked(on.serial_, streams_ended.load());
  if (remembered == asked) return;

  auto& list = forever<stream_list>();
  std::unique_lock lock(list.mutex);
  if (list.streams.count(on.owner_) != 0 && on.owner_->serial == on.serial_) {
    remembered = asked;
    return;
  }
  lock.unlock();
  raise(report_dead_stream(), at);
}

bool any_owned_stream_is_capturing() {
  auto& list = forever<stream_list>();
  const std::lock_guard lock(list.mutex);
  return std::any_of(list.streams.begin(), list.streams.end(),
                     [](const shared_stream* s) { return s->home.alive() && is_capturing(s->handle); });
}

bool streams_may_overlap(const stream_ref& used) noexcept {
  if (used.get() != cudaStreamLegacy && !shared_stream::device_of(used))
    may_overlap.store(true, std::memory_order_relaxed);
  return may_overlap.load(std::memory_order_relaxed);
}

}  // namespace cuguard::detail

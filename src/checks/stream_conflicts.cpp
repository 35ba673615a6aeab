#include "checks/stream_conflicts.hpp"

#include "cuda/forever.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"

#include <algorithm>
#include <list>

namespace cuguard::detail {
namespace {

/// More than a driver queues before it blocks the caller. Beyond it the oldest go unjudged.
constexpr std::size_t most_watched = 4096;

struct watch_list {
  std::mutex mutex;
  std::list<suspicion> pairs;
};

bool is_certain(const suspicion& s) {
  return s.earlier.info.kind == use_kind::transfer && s.later.kind == use_kind::transfer;
}

bool same_finding(const suspicion& a, const suspicion& b) {
  return same_site(a.later.at, b.later.at) && is_certain(a) == is_certain(b);
}

/// With `all` false, stops at the first pair that has not started, and so takes constant time for each pair.
void judge(bool all) {
  auto& watched = forever<watch_list>();
  std::list<suspicion> pairs;
  {
    const std::lock_guard lock(watched.mutex);
    pairs.swap(watched.pairs);
  }
  for (auto s = pairs.begin(); s != pairs.end();) {
    if (s->later_start->pending()) {
      if (!all) break;
      ++s;
    } else if (!s->later_start->came_before(*s->earlier.end)) {
      s = pairs.erase(s);
    } else {
      // A loop makes the same mistake many times, and gets one report.
      const suspicion found = *s;
      report finding = report_unordered(found.earlier.info, found.later, find_buffer(found.buffer));
      if (is_certain(found)) {
        queue_fault(std::move(finding), std::this_thread::get_id(), found.later.at);
      } else {
        queue_warning(std::move(finding), found.later.at);
      }
      pairs.remove_if([&](const suspicion& other) { return same_finding(found, other); });
      s = pairs.begin();
    }
  }
  const std::lock_guard lock(watched.mutex);
  watched.pairs.splice(watched.pairs.begin(), pairs);
}

}  // namespace

void watch_conflict(suspicion pair) {
  if (is_fault_queued(pair.later.at)) return;
  auto& watched = forever<watch_list>();
  std::unique_lock lock(watched.mutex);
  if (watched.pairs.size() == most_watched) watched.pairs.pop_front();
  watched.pairs.push_back(std::move(pair));
  const bool has_older = watched.pairs.size() > 1;
  lock.unlock();
  if (has_older) judge(false);  // For a program that never waits through the library.
}

void judge_conflicts() { judge(true); }

}  // namespace cuguard::detail

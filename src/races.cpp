#include "races.hpp"

#include "faults.hpp"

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
  return s.earlier.facts.kind == use_kind::transfer && s.later.kind == use_kind::transfer;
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
      const suspicion race = *s;
      report finding = report_race(race.earlier.facts, race.later, find_buffer(race.buffer));
      if (is_certain(race)) {
        queue_fault(std::move(finding), std::this_thread::get_id(), race.later.at);
      } else {
        queue_warning(std::move(finding), race.later.at);
      }
      pairs.remove_if([&](const suspicion& other) { return same_finding(race, other); });
      s = pairs.begin();
    }
  }
  const std::lock_guard lock(watched.mutex);
  watched.pairs.splice(watched.pairs.begin(), pairs);
}

}  // namespace

void watch(suspicion pair) {
  if (is_fault_queued(pair.later.at)) return;
  auto& watched = forever<watch_list>();
  std::unique_lock lock(watched.mutex);
  if (watched.pairs.size() == most_watched) watched.pairs.pop_front();
  watched.pairs.push_back(std::move(pair));
  const bool has_older = watched.pairs.size() > 1;
  lock.unlock();
  if (has_older) judge(false);  // For a program that never waits through the library.
}

void judge_races() { judge(true); }

}  // namespace cuguard::detail

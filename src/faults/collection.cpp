#include "faults/collection.hpp"

#include "checks/unwritten.hpp"
#include "cuda/forever.hpp"
#include "faults/attribution.hpp"
#include "faults/emulator_findings.hpp"
#include "faults/watchdog.hpp"
#include "records/launch_log.hpp"
#include "records/source_files.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

namespace cuguard::detail {
namespace {

struct collection_lock : std::timed_mutex {};

const launch_info* likeliest_launch(const failed_launch& failure) {
  return failure.launch                 ? &*failure.launch
         : failure.suspects.size() == 1 ? &failure.suspects.front()
                                        : nullptr;
}

bool same_queue(const launch_info* a, const launch_info* b) {
  return a != nullptr && b != nullptr && a->device == b->device && a->stream == b->stream &&
         a->thread == b->thread;
}

/// Threads that ended early left elements unwritten. Takes out the reads of those, and returns whether any
/// fault is left.
bool drop_consequences(failed_launch& failure) {
  auto& faults = failure.faults;
  const bool is_cause = !faults.front().reads_unwritten();
  if (is_cause) excuse_unwritten(failure);
  const auto is_excused = [](const arrived_fault& f) {
    return f.reads_unwritten() && is_unwritten_excused(f.message.id);
  };
  const bool all = std::all_of(faults.begin(), faults.end(), is_excused);
  if (!is_cause) excuse_unwritten(failure);
  if (!all) faults.erase(std::remove_if(faults.begin() + 1, faults.end(), is_excused), faults.end());
  return !all;
}

/// A failure that was queued for throwing while its kernel, or others like it, may still have been running.
struct reported {
  failed_launch failure;
  std::uint32_t last_launch;

  /// Whether `later` certainly comes from the same run, or from a launch that was already queued behind it. A
  /// graph's kernel has the same grid number in each replay, so that alone proves nothing.
  bool accounts_for(const failed_launch& later) const {
    if (!failure.launch || failure.launch->captured || later.home != failure.home) return false;
    if (later.grid() == failure.grid()) return true;
    return later.launch && !later.launch->captured && same_queue(&*failure.launch, &*later.launch) &&
           later.launch->number != failure.launch->number && not_after(later.launch->number, last_launch);
  }

  bool has_named(const arrived_fault& fault) const {
    return std::any_of(failure.faults.begin(), failure.faults.end(),
                       [&](const auto& f) { return same_place(f, fault); });
  }
};

struct history : std::deque<reported> {};

/// The user has caught the first fault and carries on, so what follows from it must not be thrown as well.
/// One from another line is printed, and so is not lost.
bool is_old_news(history& past, failed_launch& failure) {
  std::optional<std::uint32_t> last_launch;
  auto& faults = failure.faults;
  for (const reported& r : past) {
    if (!r.accounts_for(failure)) continue;
    last_launch = r.last_launch;
    faults.erase(std::remove_if(faults.begin(), faults.end(), [&](const auto& f) { return r.has_named(f); }),
                 faults.end());
    if (faults.empty()) return true;
  }
  if (!last_launch) return false;
  print(report_consequence(report_failed_launch(failure)));
  past.push_back({failure, *last_launch});
  return true;
}

void queue_reports(std::vector<failed_launch> failures, bool overflowed, collection when) {
  if (failures.empty()) return;
  auto& past = forever<history>();
  std::sort(failures.begin(), failures.end(),
            [](const auto& a, const auto& b) { return a.grid() < b.grid(); });

  // Each group is a failure and those that were queued behind it.
  std::vector<std::vector<failed_launch>> groups;
  for (failed_launch& failure : failures) {
    attribute(failure);
    watch_for_hang(failure);
    if ((when != collection::from_host_memory && !drop_consequences(failure)) || is_old_news(past, failure))
      continue;
    const auto cause = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      const arrived_fault& first = group.front().faults.front();
      const arrived_fault& next = failure.faults.front();
      const launch_info* const a = likeliest_launch(group.front());
      const launch_info* const b = likeliest_launch(failure);
      return a != nullptr && b != nullptr ? same_queue(a, b)
                                          : same_place(first, next) && first.message.id == next.message.id;
    });
    (cause != groups.end() ? *cause : groups.emplace_back()).push_back(std::move(failure));
  }

  for (const auto& group : groups) {
    const failed_launch& first = group.front();
    const launch_info* const launch = likeliest_launch(first);
    report finding = report_failed_launches(group, overflowed);
    if (traps(*first.home)) finding = report_trapped(std::move(finding));
    queue_fault(std::move(finding), launch != nullptr ? launch->thread : std::thread::id());
    for (const failed_launch& failure : group) past.push_back({failure, last_launch_number()});
  }
  while (past.size() > 2 * std::size_t{mailbox_slots}) past.pop_front();
}

}  // namespace

void connect_kernels(context_state& current) {
  if (!is_connected(current) && current.alive()) {
    connect_mailbox(current);
    collect_faults(collection::after_connecting);
  }
  if (kernel_files_loaded() != 0) start_watchdog();
}

void collect_faults(collection when) {
  if (!checks_are_on()) return;
  std::unique_lock lock(forever<collection_lock>(), std::defer_lock);
  if (when != collection::from_host_memory) {
    lock.lock();
  } else if (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(200))) {
    return;  // Whoever has the lock is collecting.
  }
  mail taken = take_mail(when);
  queue_reports(std::move(taken.failures), taken.overflowed, when);
  queue_emulator_findings();
}

}  // namespace cuguard::detail

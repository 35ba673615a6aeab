#include "report/fault_queue.hpp"

#include "cuda/forever.hpp"
#include "report/messages.hpp"
#include "report/warnings.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

namespace cuguard::detail {
namespace {

struct fault_queue {
  struct entry {
    report fault;
    std::thread::id culprit;
    site about;
  };

  std::mutex mutex;
  std::deque<entry> entries;
  std::deque<std::pair<report, site>> warnings;
};

std::atomic<bool> any_pending{false};
std::atomic<bool> any_warning{false};

}  // namespace

bool is_fault_queued(site about) {
  if (!any_pending) return false;
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  return std::any_of(queue.entries.begin(), queue.entries.end(),
                     [&](const auto& e) { return same_site(e.about, about); });
}

void queue_fault(report fault, std::thread::id culprit, site about) {
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  queue.entries.push_back({std::move(fault), culprit, about});
  any_pending = true;
}

void queue_warning(report finding, site at) {
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  const bool queued = std::any_of(queue.warnings.begin(), queue.warnings.end(), [&](const auto& other) {
    return same_site(other.second, at) && other.first.info.kind == finding.info.kind;
  });
  if (!queued) queue.warnings.emplace_back(std::move(finding), at);
  any_warning = true;
}

bool is_anything_queued() noexcept { return any_pending || any_warning; }

std::optional<report> take_fault() {
  if (!any_pending) return std::nullopt;
  auto& queue = forever<fault_queue>();
  const std::lock_guard lock(queue.mutex);
  if (queue.entries.empty()) return std::nullopt;
  auto chosen = std::find_if(queue.entries.begin(), queue.entries.end(),
                             [](const auto& e) { return e.culprit == std::this_thread::get_id(); });
  if (chosen == queue.entries.end()) chosen = queue.entries.begin();
  report fault = std::move(chosen->fault);
  queue.entries.erase(chosen);
  any_pending = !queue.entries.empty();
  return fault;
}

void give_warnings() {
  auto& queue = forever<fault_queue>();
  while (any_warning.load(std::memory_order_relaxed)) {
    std::unique_lock lock(queue.mutex);
    if (queue.warnings.empty()) return;
    const auto [finding, at] = std::move(queue.warnings.front());
    queue.warnings.pop_front();
    any_warning = !queue.warnings.empty();
    lock.unlock();
    warn(finding, at);
  }
}

bool print_pending_faults() {
  bool any = false;
  try {
    give_warnings();
  } catch (const error& e) {
    print(e);
    any = true;
  }
  for (; const auto fault = take_fault(); any = true) print(report_uncollected(*fault));
  return any;
}

void forget_queued_faults() noexcept {
  if (any_pending.exchange(false) || any_warning) new (&forever<fault_queue>()) fault_queue;
  any_warning = false;
}

}  // namespace cuguard::detail

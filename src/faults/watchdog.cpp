#include "faults/watchdog.hpp"

#include "cuda/capture.hpp"
#include "cuda/forever.hpp"
#include "faults/attribution.hpp"
#include "faults/mailbox.hpp"
#include "report/messages.hpp"
#include "report/settings.hpp"

#include <cstdio>
#include <cstdlib>
#include <future>
#include <list>
#include <thread>

namespace cuguard::detail {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

constexpr auto tick = 250ms;
constexpr auto printed_in_a_wait_after = 1s;
constexpr auto printed_elsewhere_after = 10s;  // The host may be in a raw CUDA call, or merely be busy.

std::atomic<bool> running{false};
std::atomic<bool> any_watched{false};

/// A failure whose kernel is not known to have ended, or which nobody has collected.
struct watched_failure {
  failed_launch failure;
  clock::time_point since = clock::now();
  bool collected = false;
  bool printed = false;
  bool finished = false;
  std::future<void> drained{};
};

struct failure_list {
  std::mutex mutex;
  std::list<watched_failure> failures;

  watched_failure& find_or_add(const failed_launch& failure) {
    for (watched_failure& w : failures) {
      if (w.failure.home == failure.home && w.failure.grid() == failure.grid()) return w;
    }
    any_watched = true;
    return failures.emplace_back(watched_failure{failure});
  }
};

/// No call can ask whether a context is busy, so a thread that can be left behind waits for it.
std::future<void> start_waiting_for(context_state& home) {
  std::packaged_task<void()> wait([&home] {
    if (!home.exists()) return;
    const context_scope scope(home.handle);
    wait_sparing_captures();
  });
  std::future<void> done = wait.get_future();
  std::thread(std::move(wait)).detach();
  return done;
}

void review(watched_failure& w, std::chrono::seconds limit) {
  const clock::duration age = clock::now() - w.since;
  if (limit != 0s && !w.finished) {
    if (!w.drained.valid()) {
      if (2 * age >= limit) w.drained = start_waiting_for(*w.failure.home);
    } else if (w.drained.wait_for(0s) == std::future_status::ready) {
      w.finished = true;
    } else if (age >= limit) {
      print(report_hung(report_failed_launch(w.failure), limit));
      std::fflush(stdout);
      std::_Exit(EXIT_FAILURE);
    }
  }
  if (w.collected || w.printed ||
      age < (waiting_scope::threads > 0 ? printed_in_a_wait_after : printed_elsewhere_after))
    return;
  print(report_still_running(report_failed_launch(w.failure)));
  w.printed = true;
}

void keep_watch(std::chrono::seconds limit) {
  for (;; std::this_thread::sleep_for(tick)) {
    // With nothing to do it holds no lock, which a `fork` would leave held in the child.
    if (!any_watched && !mail_has_arrived()) continue;
    try {
      auto& list = forever<failure_list>();
      const std::lock_guard lock(list.mutex);
      for (failed_launch& failure : peek_mail()) {
        attribute(failure);
        list.find_or_add(failure);
      }
      for (watched_failure& w : list.failures) review(w, limit);
      list.failures.remove_if([](const watched_failure& w) { return w.finished && w.collected; });
      any_watched = !list.failures.empty();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The next turn may find memory or a thread.
    }
  }
}

}  // namespace

void start_watchdog() {
  if (running.load(std::memory_order_relaxed) || running.exchange(true)) return;
  std::thread(keep_watch, settings::hang_limit()).detach();
}

void forget_watchdog() noexcept {
  running = any_watched = false;
  waiting_scope::threads = 0;
  new (&forever<failure_list>()) failure_list;
}

void watch_for_hang(const failed_launch& failure) {
  auto& list = forever<failure_list>();
  const std::lock_guard lock(list.mutex);
  watched_failure& w = list.find_or_add(failure);
  w.failure = failure;
  w.collected = true;
}

void mark_kernels_finished(const context_state* home, cudaStream_t stream) noexcept {
  if (!any_watched.load(std::memory_order_relaxed)) return;
  auto& list = forever<failure_list>();
  const std::lock_guard lock(list.mutex);
  for (watched_failure& w : list.failures) {
    const auto& launch = w.failure.launch;
    w.finished |= w.failure.home == home && (stream == nullptr || (launch && launch->stream == stream));
  }
  list.failures.remove_if([](const watched_failure& w) { return w.finished && w.collected; });
}

}  // namespace cuguard::detail

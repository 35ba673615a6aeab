#include "watchdog.hpp"

#include "context.hpp"
#include "mailbox.hpp"

#include <chrono>
#include <condition_variable>
#include <map>
#include <thread>

namespace cuguard::detail {
namespace {

constexpr std::chrono::milliseconds tick{500};
constexpr int ticks_in_a_wait = 2;
constexpr int ticks_elsewhere = 20;  // The host may be hanging in a raw CUDA call, or merely be busy.

std::atomic<int> waiting_threads{0};

struct watchdog {
  std::mutex mutex;
  std::condition_variable wake;
  std::thread thread;
  bool stopping = false;

  void run() {
    struct sighting {
      int ticks = 0;
      bool printed = false;
    };
    std::map<std::pair<int, word>, sighting> seen;

    std::unique_lock lock(mutex);
    while (!wake.wait_for(lock, tick, [this] { return stopping; })) {
      auto before = std::exchange(seen, {});
      for (const arrived_fault& fault : peek_faults()) {
        const std::pair key(fault.device, fault.note.grid);
        sighting& s = seen[key] = before[key];
        if (++s.ticks < (waiting_threads > 0 ? ticks_in_a_wait : ticks_elsewhere) || s.printed) continue;
        print(report_still_running(report_kernel_fault(fault)));
        s.printed = true;
      }
    }
  }
};

}  // namespace

void start_watchdog() {
  auto& dog = forever<watchdog>();
  const std::lock_guard lock(dog.mutex);
  if (!dog.thread.joinable() && !dog.stopping) dog.thread = std::thread(&watchdog::run, &dog);
}

void stop_watchdog() noexcept {
  auto& dog = forever<watchdog>();
  {
    const std::lock_guard lock(dog.mutex);
    dog.stopping = true;
  }
  dog.wake.notify_one();
  if (dog.thread.joinable()) dog.thread.join();
}

waiting_scope::waiting_scope() noexcept { waiting_threads.fetch_add(1, std::memory_order_relaxed); }
waiting_scope::~waiting_scope() { waiting_threads.fetch_sub(1, std::memory_order_relaxed); }

}  // namespace cuguard::detail

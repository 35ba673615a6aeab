#include "device/long_turn.hpp"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <system_error>
#include <thread>

#include "device/own_thread.hpp"
#include "device/settings.hpp"
#include "device/wait_report.hpp"

namespace cuguard::detail::emulator {
namespace {

using namespace std::chrono_literals;
using seconds = std::chrono::duration<double>;

// Time is the only evidence here, and a block that does much work takes seconds.
constexpr int limits_per_long_turn = 8;

std::atomic<const void*> kernel_in_turn{nullptr};
std::atomic<std::uint64_t> turns{0};

// Unlike the time of day, this stands still under a debugger and while the process waits for a core.
seconds cpu_time() noexcept { return seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); }

void watch_turns() {
  const seconds long_turn = spin_limit() * limits_per_long_turn;
  std::uint64_t seen = 0;
  seconds since{};
  for (const void* reported = nullptr;; std::this_thread::sleep_for(std::min<seconds>(spin_limit(), 1s))) {
    const void* const kernel = kernel_in_turn;
    if (const std::uint64_t turn = turns; std::exchange(seen, turn) != turn || !kernel) {
      since = cpu_time();
    } else if (cpu_time() - since >= long_turn && std::exchange(reported, kernel) != kernel) {
      report_long_turn(kernel, long_turn.count());
    }
  }
}

void start_watching() noexcept {
  try {
    if (spin_limit() != 0s) start_own_thread(watch_turns);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): kernels can run without the warning.
  }
}

}  // namespace

timed_turn::timed_turn(const void* kernel) noexcept {
  const std::uint64_t earlier = turns.load(std::memory_order_relaxed);
  if (earlier == 0) start_watching();
  turns.store(earlier + 1, std::memory_order_relaxed);
  kernel_in_turn.store(kernel, std::memory_order_release);
}

timed_turn::~timed_turn() { kernel_in_turn.store(nullptr, std::memory_order_relaxed); }

}  // namespace cuguard::detail::emulator

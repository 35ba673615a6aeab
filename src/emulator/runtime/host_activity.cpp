#include "runtime/host_activity.hpp"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "device/host_loads.hpp"

namespace cuguard::detail::emulator {
namespace {

constexpr int samples_that_make_a_poll = 3;
constexpr std::size_t most_sampled_addresses = 64;

host_activity::duration time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// The state follows the thread's name, which is in parentheses and may hold some itself.
bool is_runnable(const std::filesystem::path& task) {
  std::string line;
  std::getline(std::ifstream(task / "stat"), line);
  const std::size_t name_end = line.rfind(") ");
  return name_end != std::string::npos && (line[name_end + 2] == 'R' || line[name_end + 2] == 'D');
}

bool are_others_asleep() {
  const std::string own = std::to_string(gettid());
  std::error_code failed;
  for (std::filesystem::directory_iterator task("/proc/self/task", failed), end; task != end;
       task.increment(failed)) {
    if (task->path().filename() != own && is_runnable(task->path())) return false;
  }
  return true;
}

}  // namespace

void host_activity::look(duration interval) {
  const duration cpu_time = time_on(CLOCK_PROCESS_CPUTIME_ID) - time_on(CLOCK_THREAD_CPUTIME_ID);
  const duration used = cpu_time - std::exchange(cpu_time_, cpu_time);
  const auto* const loaded = const_cast<const void*>(sampled_host_load.exchange(nullptr));
  if (!std::exchange(has_looked_, true)) return;

  computing_ += used;
  if (are_others_asleep()) {
    asleep_ += interval;
    all_sleep_ += interval;
  } else {
    asleep_ = {};
  }
  if (samples_.size() == most_sampled_addresses) samples_.clear();
  if (loaded && ++samples_[loaded] == samples_that_make_a_poll) polled_.push_back(loaded);
}

}  // namespace cuguard::detail::emulator

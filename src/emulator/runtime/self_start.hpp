// Work is put off until something waits for it, but a host can wait without calling CUDA: for a host function
// to signal it, or for a kernel to set a flag in mapped memory. A thread of the emulator's watches for that
// and then runs the work. It waits for signs, since work that runs early hides a missing wait.
#pragma once

namespace cuguard::detail::emulator {

class machine;

/// Lives as long as a call of the runtime. Each call makes the watch begin anew.
class call_in_progress {
 public:
  call_in_progress() noexcept;
  call_in_progress(const call_in_progress&) = delete;
  call_in_progress& operator=(const call_in_progress&) = delete;
  ~call_in_progress();
};

/// For the end of a call, with the machine's lock held.
void watch_queued_work(machine& m);

/// For the end of the process, and for a forked child. No more work starts by itself.
void stop_watching_queued_work() noexcept;

}  // namespace cuguard::detail::emulator

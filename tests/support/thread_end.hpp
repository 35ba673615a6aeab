// Runs code as late in a thread's life as a user's code can run.
#pragma once

#include <functional>
#include <thread>

namespace support {

/// On a new thread, calls `work` once as usual, and again after the thread-local objects that it made are
/// gone. That is also the state of the main thread in a global's destructor.
inline void run_before_and_at_thread_end(const std::function<void()>& work) {
  struct at_end {
    std::function<void()> work;
    ~at_end() { work(); }
  };
  std::thread([&] {
    thread_local const at_end last{work};
    work();
  }).join();
}

}  // namespace support

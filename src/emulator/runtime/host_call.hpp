#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

namespace cuguard::detail::emulator {

/// A callback of the user's, on a thread of its own as with the driver. One that blocks then holds up its
/// stream, and not the thread that happened to start it.
class host_call {
 public:
  /// How long a callback has the machine to itself, which keeps the order of ordinary ones repeatable.
  static constexpr std::chrono::milliseconds head_start{200};

  explicit host_call(std::function<void()> function) {
    std::promise<void> ending;
    ended_ = ending.get_future();
    thread_ = std::thread([body = std::move(function), signal = std::move(ending)]() mutable {
      is_caller_ = true;
      body();
      signal.set_value();
    });
  }
  host_call(const host_call&) = delete;
  host_call& operator=(const host_call&) = delete;
  ~host_call() { ends_within({}) ? thread_.join() : thread_.detach(); }

  bool ends_within(std::chrono::milliseconds time) const {
    return ended_.wait_for(time) == std::future_status::ready;
  }

  /// Whether the calling thread is that of a callback.
  static bool is_caller() noexcept { return is_caller_; }

 private:
  static inline thread_local bool is_caller_ = false;

  std::future<void> ended_;
  std::thread thread_;
};

}  // namespace cuguard::detail::emulator

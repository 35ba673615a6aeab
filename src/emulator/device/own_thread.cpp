#include "device/own_thread.hpp"

#include <csignal>
#include <thread>

namespace cuguard::detail::emulator {
namespace {

// A new thread inherits the mask, so no signal can reach it before it would have set its own.
class blocked_signals {
 public:
  blocked_signals() noexcept {
    sigset_t blocked;
    sigfillset(&blocked);
    // A kernel that runs on the thread can cause these itself.
    for (const int own : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGTRAP})
      sigdelset(&blocked, own);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  blocked_signals(const blocked_signals&) = delete;
  blocked_signals& operator=(const blocked_signals&) = delete;
  ~blocked_signals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void start_own_thread(std::function<void()> body) {
  const blocked_signals inherited;
  std::thread(std::move(body)).detach();
}

}  // namespace cuguard::detail::emulator

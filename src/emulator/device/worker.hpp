#pragma once

#include <cuguard/emulator/lanes.hpp>

#include "device/fiber.hpp"
#include "device/limits.hpp"

namespace cuguard::detail::emulator {

enum class wait_kind { barrier, warp, spin };

// Unoptimised code and the C library need room beyond what a GPU thread may use.
inline constexpr std::size_t worker_stack_bytes = limits::local_bytes + 128 * 1024;

/// A stack for kernel threads. It runs one thread after another, and stays with a thread that has to wait.
struct worker {
  fiber stack{worker_stack_bytes};
  worker* next = nullptr;

  // These describe the thread while it is suspended.
  uint3 thread{};
  wait_kind wait{};
  call_site site{};
  warp_request request{};
  warp_result result{};
};

/// Workers in order of arrival. A worker is in at most one queue.
class worker_queue {
 public:
  bool empty() const noexcept { return !first_; }

  void push(worker& arrival) noexcept {
    arrival.next = nullptr;
    (first_ ? last_->next : first_) = &arrival;
    last_ = &arrival;
  }

  worker* pop() noexcept { return first_ ? std::exchange(first_, first_->next) : nullptr; }

  /// `visit` may relink the worker, if this queue is not used again.
  template <class Visit>
  void for_each(Visit visit) const {
    for (worker* each = first_; each;) visit(*std::exchange(each, each->next));
  }

 private:
  worker* first_ = nullptr;
  worker* last_ = nullptr;
};

}  // namespace cuguard::detail::emulator

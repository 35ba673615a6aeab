#pragma once

#include <cuguard/emulator/lanes.hpp>

#include "device/fiber.hpp"
#include "device/limits.hpp"

namespace cuguard::detail::emulator {

enum class wait_kind { barrier, grid, warp, tile, spin };

/// Where a thread waits if an access hook made it wait. `worker::hook_caller` then leads to its line.
inline constexpr call_site site_of_hook{nullptr, 0};

/// What a shuffle reads from a thread that takes no part, which on a GPU is undefined. Correct code often
/// reads and ignores it, so it is no error; but it is a NaN in every floating-point type, and a huge integer.
inline constexpr std::uint64_t undefined_value = 0x7ffd'7ffd'7ffd'7ffd;

struct warp_request {
  warp_operation operation;
  unsigned mask;
  std::uint64_t operand = 0;
  unsigned source_lane = 0;
};

/// What a thread has lately done with volatile memory.
struct volatile_history {
  /// Since it last yielded.
  unsigned loads = 0;
  /// To shared memory, since it last loaded.
  bool has_stored = false;
  bool is_in_lockstep_store = false;
};

// Unoptimised code and the C library need room beyond what a GPU thread may use.
inline constexpr std::size_t worker_stack_bytes = limits::local_bytes + 128 * 1024;

/// A stack for kernel threads. It runs one thread after another, and stays with a thread that has to wait.
struct alignas(64) worker {
  bool has_on_stack(const void* address) const noexcept {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(stack.stack_bottom()) <
           worker_stack_bytes;
  }

  fiber stack{worker_stack_bytes};
  worker* next = nullptr;

  // These describe the thread while it is suspended.
  uint3 thread{};
  wait_kind wait{};
  call_site site{};
  warp_request request{};
  warp_result result{};
  const void* hook_caller = nullptr;

  volatile_history volatiles{};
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

  /// Takes over the workers of `others`, which is not to be used again.
  void append(const worker_queue& others) noexcept {
    if (others.empty()) return;
    (first_ ? last_->next : first_) = others.first_;
    last_ = others.last_;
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

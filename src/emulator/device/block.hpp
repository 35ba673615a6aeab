#pragma once

#include <driver_types.h>

#include <vector>

#include "device/fiber.hpp"
#include "device/kernel_call.hpp"
#include "device/shared_memory.hpp"

namespace cuguard::detail::emulator {

/// A stack for kernel threads. It runs one thread after another, and stays with a thread that has to wait.
struct worker;

/// Schedules the threads of one block, on the host thread that calls `run`.
///
/// A thread runs until it ends or waits, so a kernel without barriers needs one worker. Threads that have
/// ended are not counted anywhere: a barrier opens when no thread can run.
class block {
 public:
  block(const kernel_call& call, std::uint64_t grid_id) noexcept : call_(call), grid_id_(grid_id) {}
  block(const block&) = delete;
  block& operator=(const block&) = delete;
  ~block();

  /// Becomes the block at `index`. The one before must have finished.
  void start(uint3 index) noexcept;

  /// Returns `cudaSuccess` when all threads have ended, `cudaErrorNotReady` if they keep spinning and should
  /// be run again later, or the error that ended the kernel.
  cudaError_t run();

  /// The block of the calling kernel thread, which alone may use the members below.
  static block& running() noexcept;

  void wait_at_barrier() noexcept;
  void yield() noexcept;
  [[noreturn]] void exit_thread() noexcept;
  [[noreturn]] void abort(cudaError_t status) noexcept;

 private:
  /// Workers in order of arrival.
  struct worker_queue {
    worker* first = nullptr;
    worker* last = nullptr;

    void push(worker& arrival) noexcept;
    worker* pop() noexcept;
  };

  static void work() noexcept;
  fiber& choose_next() noexcept;
  void suspend_in(worker_queue& queue) noexcept;
  [[noreturn]] void retire_for(fiber& next, worker& retiring) noexcept;

  const kernel_call& call_;
  std::uint64_t grid_id_;
  uint3 index_{};
  block_context context_{};
  shared_memory_copy shared_;
  cudaError_t status_ = cudaSuccess;
  unsigned yields_left_ = 0;
  fiber host_;
  worker* current_ = nullptr;
  worker_queue ready_;
  worker_queue at_barrier_;
};

}  // namespace cuguard::detail::emulator

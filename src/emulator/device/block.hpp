#pragma once

#include <driver_types.h>

#include <vector>

#include "device/kernel_call.hpp"
#include "device/shared_memory.hpp"
#include "device/warp.hpp"

namespace cuguard::detail::emulator {

/// Schedules the threads of one block, on the host thread that calls `run`.
///
/// A thread runs until it ends or waits, so a kernel without barriers needs one worker. Threads that have
/// ended are not counted anywhere: they are the ones that have started and that no worker holds.
class block {
 public:
  explicit block(const kernel_call& call) noexcept : call_(call) {}
  block(const block&) = delete;
  block& operator=(const block&) = delete;
  ~block();

  /// Becomes the block at `index`. The one before must have finished.
  void start(uint3 index) noexcept;

  /// Returns `cudaSuccess` when all threads have ended, `cudaErrorNotReady` if they keep spinning and should
  /// be run again later, or the error that ended the kernel.
  cudaError_t run();

  const kernel_call& call() const noexcept { return call_; }
  uint3 index() const noexcept { return index_; }
  /// The block's shared memory, while it is set aside.
  const shared_memory_copy& shared_memory() const noexcept { return shared_; }

  /// Visits the worker of each suspended thread.
  template <class Visit>
  void for_each_thread(Visit visit) const {
    ready_.for_each(visit);
    at_barrier_.for_each(visit);
    for (const warp& each : warps_) each.for_each(visit);
  }

  /// The block of the calling kernel thread, which alone may use the members below.
  static block& running() noexcept;
  worker& current() const noexcept { return *current_; }

  void wait_at_barrier(call_site site) noexcept;
  barrier_votes vote_at_barrier(bool in_favour, call_site site) noexcept;
  warp_result meet_in_warp(const warp_request& request, call_site site) noexcept;
  void yield(call_site site) noexcept;
  [[noreturn]] void exit_thread() noexcept;
  [[noreturn]] void abort(cudaError_t status) noexcept;

 private:
  static void work() noexcept;
  fiber& choose_next() noexcept;
  void unblock() noexcept;
  void settle_warps() noexcept;
  worker& prepare_to_wait(wait_kind wait, call_site site) noexcept;
  void suspend(worker& self) noexcept;
  [[noreturn]] void retire_for(fiber& next, worker& retiring) noexcept;

  const kernel_call& call_;
  uint3 index_{};
  block_context context_{};
  shared_memory_copy shared_;
  cudaError_t status_ = cudaSuccess;
  fiber host_;
  worker* current_ = nullptr;
  worker_queue ready_;

  worker_queue at_barrier_;
  barrier_votes votes_{};
  barrier_votes last_votes_{};

  std::vector<warp> warps_;  // Empty until a thread calls a warp function.
  unsigned in_warp_functions_ = 0;

  unsigned yields_ = 0;
  int patience_ = 0;  // What is left of this turn, in yields.
  bool barrier_since_yield_ = false;
};

}  // namespace cuguard::detail::emulator

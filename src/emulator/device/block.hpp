#pragma once

#include <driver_types.h>

#include <memory>
#include <vector>

#include "device/kernel_call.hpp"
#include "device/observer.hpp"
#include "device/shared_memory.hpp"
#include "device/tiles.hpp"
#include "device/warp.hpp"

namespace cuguard::detail::emulator {

/// Schedules the threads of one block, on the host thread that calls `run`.
///
/// A thread runs until it ends or waits, so a kernel without barriers needs one worker. Threads that have
/// ended are not counted anywhere: they are the ones that have started and that no worker holds.
///
/// A thread that waits does all that is needed to resume the next one, so that its last act is the switch,
/// and that leads straight back into the kernel. See `fiber::switch_to`.
class block {
 public:
  explicit block(const kernel_call& call) noexcept : call_(call) {}
  block(const block&) = delete;
  block& operator=(const block&) = delete;
  ~block();

  /// Becomes the block at `index`. The one before must have finished.
  void start(uint3 index) noexcept;

  /// Returns `cudaSuccess` when all threads have ended, `cudaErrorNotReady` if they keep spinning or wait for
  /// the grid and should be run again later, or the error that ended the kernel.
  cudaError_t run();

  /// If so, it must not be run again before `pass_grid_barrier`.
  bool is_at_grid_barrier() const noexcept { return grid_barrier_ == grid_barrier::reached; }
  void pass_grid_barrier() noexcept { grid_barrier_ = grid_barrier::none; }

  const kernel_call& call() const noexcept { return call_; }
  uint3 index() const noexcept { return index_; }
  /// The block's shared memory, while it is set aside.
  const shared_memory_copy& shared_memory() const noexcept { return shared_; }

  /// Visits the worker of each suspended thread.
  template <class Visit>
  void for_each_thread(Visit visit) const {
    for_each_outside_warps(visit);
    for (const warp& each : warps_) each.for_each(visit);
  }

  /// The block of the calling kernel thread, which alone may use the members below.
  static block& running() noexcept {
    if (!in_kernel()) reject_host_code();
    return *running_;
  }

  worker& current() const noexcept { return *current_; }

  void wait_at_barrier(wait_kind wait, call_site site) noexcept {
    worker& self = prepare_to_wait(wait, site);
    at_barrier_.push(self);
    suspend(self);
  }

  [[gnu::always_inline]] warp_result meet_in_warp(warp_operation operation, unsigned mask, call_site site,
                                                  std::uint64_t operand, unsigned source_lane = 0) noexcept {
    worker& self = *current_;
    self.request = {operation, mask, operand, source_lane};
    note_wait(self, wait_kind::warp, site);
    return running_observer || warps_.empty() ? prepare_and_hold(self) : hold(self);
  }

  barrier_votes vote_at_barrier(bool in_favour, call_site site) noexcept;
  void wait_at_grid_barrier(call_site site) noexcept;
  std::uint64_t meet_in_tile(const tile_request& request, call_site site) noexcept;
  void yield(call_site site) noexcept;
  [[noreturn]] void exit_thread() noexcept;
  [[noreturn]] void abort(cudaError_t status) noexcept;

 private:
  enum class grid_barrier { none, asked_for, reached };

  template <class Visit>
  void for_each_outside_warps(Visit visit) const {
    ready_.for_each(visit);
    yielded_.for_each(visit);
    at_barrier_.for_each(visit);
    if (tiles_) tiles_->for_each(visit);
  }

  static void note_wait(worker& self, wait_kind wait, call_site site) noexcept {
    // Volatile, or x and y become one wide load, which stalls behind the narrow stores that start a thread.
    self.thread = {static_cast<volatile unsigned&>(threadIdx.x), threadIdx.y, threadIdx.z};
    self.wait = wait;
    self.site = site;
  }

  worker& prepare_to_wait(wait_kind wait, call_site site) noexcept {
    if (running_observer) running_observer->thread_stops();
    note_wait(*current_, wait, site);
    return *current_;
  }

  [[gnu::always_inline]] warp_result hold(worker& self) noexcept {
    const unsigned rank = rank_in_block();
    const unsigned lane = rank % lanes_per_warp;
    if ((self.request.mask >> lane & 1) == 0) reject_mask(self);
    warp& own = warps_[rank / lanes_per_warp];
    return own.hold(lane, self) ? complete_meeting(own, self) : suspend(self);
  }

  void make_current(worker& next) noexcept {
    current_ = &next;
    threadIdx = next.thread;
    if (running_observer) running_observer->thread_resumes(next.stack);
  }

  [[gnu::always_inline]] warp_result suspend(worker& self) noexcept {
    if (ready_.empty() || running_observer) return suspend_for_any(self);
    worker& next = *ready_.pop();
    if (next.next) next.next->stack.prefetch();
    make_current(next);
    return self.stack.switch_to(next.stack, next.result);
  }

  [[noreturn]] static void reject_host_code() noexcept;
  [[noreturn]] static void reject_mask(const worker& self) noexcept;
  [[noreturn]] static void work() noexcept;
  [[gnu::noinline]] warp_result suspend_for_any(worker& self) noexcept;
  [[gnu::noinline]] warp_result prepare_and_hold(worker& self) noexcept;
  [[gnu::noinline]] warp_result complete_meeting(warp& own, worker& self) noexcept;
  worker* choose_next() noexcept;
  void unblock() noexcept;
  bool has_held_lanes() const noexcept;
  void settle_warps() noexcept;
  [[noreturn]] void retire_for(worker* next, worker& retiring) noexcept;

  [[gnu::visibility("hidden")]] static inline block* running_ = nullptr;

  /// These go first, then the threads that have yet to start, and then those that have yielded.
  worker_queue ready_;
  worker_queue yielded_;
  worker* current_ = nullptr;

  worker_queue at_barrier_;
  barrier_votes votes_{};
  barrier_votes last_votes_{};
  grid_barrier grid_barrier_ = grid_barrier::none;

  std::vector<warp> warps_;            // Empty until a thread calls a warp function.
  std::unique_ptr<wide_tiles> tiles_;  // Null until a thread waits in one.
  unsigned warp_meetings_ = 0;

  const kernel_call& call_;
  uint3 index_{};
  block_context context_{};
  shared_memory_copy shared_;
  cudaError_t status_ = cudaSuccess;
  fiber host_;

  unsigned yields_ = 0;
  int patience_ = 0;  // What is left of this turn, in yields.
  bool barrier_since_yield_ = false;
};

}  // namespace cuguard::detail::emulator

#include "device/block.hpp"

#include <algorithm>
#include <cuguard/emulator/rewritten.hpp>

#include "device/fatal.hpp"
#include "device/wait_report.hpp"

extern "C" {
uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;
}

namespace cuguard::detail::emulator {

block_context this_block;
__thread bool running_kernel = false;

namespace {

constexpr unsigned spins_per_yield = 64;
constexpr unsigned yields_per_settling = 16;
constexpr unsigned warp_meetings_per_turn = 64;

worker* idle_workers = nullptr;

worker& hire() { return idle_workers ? *std::exchange(idle_workers, idle_workers->next) : *new worker; }

void dismiss(worker& idle) noexcept { idle.next = std::exchange(idle_workers, &idle); }

}  // namespace

block::~block() { for_each_thread(dismiss); }

void block::start(uint3 index) noexcept {
  const launch_shape& shape = call_.shape();
  index_ = index;
  context_ = {{0, 0, 0},           shape.threads_per_block(), spins_per_yield,
              call_.grid_id(),     dynamic_shared_base(),     shape.shared_bytes,
              shape.is_cooperative};
  patience_ = 0;
  for (warp& each : warps_) each.forget_spins();
}

cudaError_t block::run() {
  const launch_shape& shape = call_.shape();
  const bool is_new = std::exchange(status_, cudaSuccess) != cudaErrorNotReady;
  if (!is_new) shared_.restore();
  gridDim = shape.grid;
  blockDim = shape.block;
  blockIdx = index_;
  this_block = context_;
  // A turn goes on through grid barriers, or a spin that has one would never end it.
  if (patience_ <= 0) patience_ = 64 + 4 * static_cast<int>(shape.threads_per_block());

  running_ = this;
  if (running_observer) running_observer->block_runs(*this, is_new);
  worker& first = *choose_next();
  running_kernel = true;
  host_.switch_to(first.stack, first.result);
  running_kernel = false;

  if (status_ == cudaErrorNotReady) {
    context_ = this_block;
    shared_.save(shape.shared_bytes);
  } else if (status_ == cudaSuccess && (has_held_lanes() || (tiles_ && tiles_->has_waiters()))) {
    report_deadlock(*this);
    status_ = cudaErrorLaunchTimeout;
  }
  return status_;
}

void block::reject_host_code() noexcept { fatal("host code called a function that only a kernel may call"); }

void block::reject_mask(const worker& self) noexcept {
  reject_call("a thread called a warp function with a mask that leaves out its own lane", self.site);
}

void block::work() noexcept {
  block& self = *running_;
  if (!self.call_.is_watched()) self.call_.run_threads();
  while (start_next_thread()) {
    self.current_->volatiles = {};
    if (running_observer) running_observer->thread_starts(self.current_->stack);
    self.call_.run_one_thread();
    if (running_observer) running_observer->thread_stops();
  }
  self.exit_thread();
}

// Null if no thread can run.
worker* block::choose_next() noexcept {
  if (ready_.empty() && this_block.unstarted_threads != 0) {
    current_ = &hire();
    current_->stack.restart(&work);
    return current_;
  }
  if (ready_.empty() && yielded_.empty()) unblock();
  worker* const next = ready_.empty() ? yielded_.pop() : ready_.pop();
  if (!next) return nullptr;
  if (next->next) next->next->stack.prefetch();
  make_current(*next);
  return next;
}

// No thread can run, so the barrier has all that are left, unless some are held in their warps or tiles.
void block::unblock() noexcept {
  if (has_held_lanes()) return settle_warps();
  if (at_barrier_.empty() || (tiles_ && tiles_->has_waiters())) return;
  if (grid_barrier_ == grid_barrier::asked_for) {
    grid_barrier_ = grid_barrier::reached;
    status_ = cudaErrorNotReady;
    return;
  }
  std::swap(ready_, at_barrier_);
  last_votes_ = std::exchange(votes_, {});
  barrier_since_yield_ = true;
  for (warp& each : warps_) each.forget_spins();
  if (running_observer) running_observer->barrier_opens();
}

warp_result block::prepare_and_hold(worker& self) noexcept {
  if (running_observer) running_observer->thread_stops();
  if (warps_.empty()) {
    const unsigned threads = call_.shape().threads_per_block();
    for (unsigned first = 0; first < threads; first += lanes_per_warp)
      warps_.emplace_back(first_lanes(threads - first));
  }
  return hold(self);
}

bool block::has_held_lanes() const noexcept {
  return std::any_of(warps_.begin(), warps_.end(), [](const warp& each) { return each.has_waiters(); });
}

// Every live thread must have started and be suspended.
void block::settle_warps() noexcept {
  std::array<other_lanes, limits::threads_per_block / lanes_per_warp> others{};
  const auto mark = [&](unsigned other_lanes::*kind, const worker& each) {
    const unsigned rank = rank_in_block(each.thread);
    others[rank / lanes_per_warp].*kind |= 1U << rank % lanes_per_warp;
  };
  const auto mark_runnable = [&](const worker& each) {
    mark(each.wait == wait_kind::spin ? &other_lanes::looping : &other_lanes::running, each);
  };
  for_each_outside_warps([&](const worker& each) { mark(&other_lanes::live, each); });
  ready_.for_each(mark_runnable);
  yielded_.for_each(mark_runnable);
  for (std::size_t i = 0; i < warps_.size(); ++i) warps_[i].settle(others[i], yielded_);
}

warp_result block::suspend_for_any(worker& self) noexcept {
  worker* const next = status_ == cudaSuccess ? choose_next() : nullptr;
  if (next == &self) return self.result;
  return next ? self.stack.switch_to(next->stack, next->result) : self.stack.switch_to(host_, {});
}

void block::retire_for(worker* next, worker& retiring) noexcept {
  dismiss(retiring);
  retiring.stack.leave_for(next ? next->stack : host_, next ? next->result : warp_result{});
}

barrier_votes block::vote_at_barrier(bool in_favour, call_site site) noexcept {
  ++(in_favour ? votes_.in_favour : votes_.against);
  wait_at_barrier(wait_kind::barrier, site);
  return last_votes_;
}

void block::wait_at_grid_barrier(call_site site) noexcept {
  grid_barrier_ = grid_barrier::asked_for;
  wait_at_barrier(wait_kind::grid, site);
}

// A warp goes on by itself while its stacks are in the cache, but not for ever: it may be polling.
warp_result block::complete_meeting(warp& own, worker& self) noexcept {
  worker_queue released;
  own.meet(self.request, released);
  if (++warp_meetings_ % warp_meetings_per_turn == 0) {
    yielded_.append(released);
  } else {
    released.append(ready_);
    ready_ = released;
  }
  return suspend(self);
}

std::uint64_t block::meet_in_tile(const tile_request& request, call_site site) noexcept {
  worker& self = prepare_to_wait(wait_kind::tile, site);
  if (!tiles_) tiles_ = std::make_unique<wide_tiles>(call_.shape().threads_per_block());
  tiles_->arrive(request, self, yielded_);
  return suspend(self).value;
}

void block::yield(call_site site) noexcept {
  this_block.spins_before_yield = spins_per_yield;
  // A spin that goes through barriers takes the whole block round with it, so it uses up the turn sooner.
  patience_ -= std::exchange(barrier_since_yield_, false)
                   ? 1 + static_cast<int>(call_.shape().threads_per_block() / 8)
                   : 1;
  if (patience_ <= 0) status_ = cudaErrorNotReady;

  worker& self = prepare_to_wait(wait_kind::spin, site);
  self.volatiles.loads = 0;
  yielded_.push(self);
  if (!warps_.empty()) warps_[rank_in_block() / lanes_per_warp].note_yield();
  // While a thread spins the block never comes to rest, and the thread may be waiting for a warp's result.
  if (++yields_ % yields_per_settling == 0 && this_block.unstarted_threads == 0 && has_held_lanes())
    settle_warps();
  suspend_for_any(self);
}

void block::exit_thread() noexcept {
  if (running_observer) running_observer->thread_stops();
  worker& self = *current_;
  retire_for(choose_next(), self);
}

void block::abort(cudaError_t status) noexcept {
  status_ = status;
  retire_for(nullptr, *current_);
}

}  // namespace cuguard::detail::emulator

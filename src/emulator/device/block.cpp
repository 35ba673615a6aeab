#include "device/block.hpp"

#include <cuguard/emulator/rewritten.hpp>

#include "device/fatal.hpp"
#include "device/observer.hpp"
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

block* running_block = nullptr;
worker* idle_workers = nullptr;

worker& hire() { return idle_workers ? *std::exchange(idle_workers, idle_workers->next) : *new worker; }

void dismiss(worker& idle) noexcept { idle.next = std::exchange(idle_workers, &idle); }

}  // namespace

block::~block() { for_each_thread(dismiss); }

void block::start(uint3 index) noexcept {
  const launch_shape& shape = call_.shape();
  index_ = index;
  context_ = {{0, 0, 0},       shape.threads_per_block(), spins_per_yield,
              call_.grid_id(), dynamic_shared_base(),     shape.shared_bytes};
}

cudaError_t block::run() {
  const launch_shape& shape = call_.shape();
  const bool is_new = std::exchange(status_, cudaSuccess) != cudaErrorNotReady;
  if (!is_new) shared_.restore();
  gridDim = shape.grid;
  blockDim = shape.block;
  blockIdx = index_;
  this_block = context_;
  patience_ = 64 + 4 * static_cast<int>(shape.threads_per_block());

  running_block = this;
  if (running_observer) running_observer->block_runs(*this, is_new);
  running_kernel = true;
  host_.switch_to(choose_next());
  running_kernel = false;

  if (status_ == cudaErrorNotReady) {
    context_ = this_block;
    shared_.save(shape.shared_bytes);
  } else if (status_ == cudaSuccess && in_warp_functions_ != 0) {
    report_deadlock(*this);
    status_ = cudaErrorLaunchTimeout;
  }
  return status_;
}

block& block::running() noexcept {
  if (!in_kernel()) fatal("host code called a function that only a kernel may call");
  return *running_block;
}

void block::work() noexcept {
  block& self = *running_block;
  if (!self.call_.is_watched()) self.call_.run_threads();
  while (start_next_thread()) {
    if (running_observer) running_observer->thread_starts(self.current_->stack);
    self.call_.run_one_thread();
    if (running_observer) running_observer->thread_stops();
  }
  self.exit_thread();
}

fiber& block::choose_next() noexcept {
  if (this_block.unstarted_threads != 0) {
    current_ = &hire();
    current_->stack.restart(&work);
    return current_->stack;
  }
  if (ready_.empty()) unblock();
  current_ = ready_.pop();
  if (!current_) return host_;
  threadIdx = current_->thread;
  return current_->stack;
}

// No thread can run, so the barrier has all that are left, unless some are held in their warps.
void block::unblock() noexcept {
  if (in_warp_functions_ != 0) return settle_warps();
  std::swap(ready_, at_barrier_);
  last_votes_ = std::exchange(votes_, {});
  barrier_since_yield_ = true;
  if (running_observer) running_observer->barrier_opens();
}

// Every live thread must have started and be suspended.
void block::settle_warps() noexcept {
  using lane_masks = std::array<unsigned, limits::threads_per_block / lanes_per_warp>;
  const auto mark = [](lane_masks& masks, const worker& each) {
    const unsigned rank = rank_in_block(each.thread);
    masks[rank / lanes_per_warp] |= 1U << rank % lanes_per_warp;
  };
  lane_masks elsewhere{};
  lane_masks running{};
  at_barrier_.for_each([&](const worker& each) { mark(elsewhere, each); });
  ready_.for_each([&](const worker& each) {
    mark(elsewhere, each);
    if (each.wait != wait_kind::spin) mark(running, each);
  });
  for (std::size_t i = 0; i < warps_.size(); ++i) warps_[i].settle(elsewhere[i], running[i], ready_);
}

worker& block::prepare_to_wait(wait_kind wait, call_site site) noexcept {
  if (running_observer) running_observer->thread_stops();
  worker& self = *current_;
  self.thread = threadIdx;
  self.wait = wait;
  self.site = site;
  return self;
}

void block::suspend(worker& self) noexcept {
  fiber& next = status_ == cudaSuccess ? choose_next() : host_;
  if (&next != &self.stack) self.stack.switch_to(next);
  if (running_observer) running_observer->thread_resumes(self.stack);
}

void block::retire_for(fiber& next, worker& retiring) noexcept {
  dismiss(retiring);
  retiring.stack.leave_for(next);
}

void block::wait_at_barrier(call_site site) noexcept {
  worker& self = prepare_to_wait(wait_kind::barrier, site);
  at_barrier_.push(self);
  suspend(self);
}

barrier_votes block::vote_at_barrier(bool in_favour, call_site site) noexcept {
  ++(in_favour ? votes_.in_favour : votes_.against);
  wait_at_barrier(site);
  return last_votes_;
}

warp_result block::meet_in_warp(const warp_request& request, call_site site) noexcept {
  if (warps_.empty()) {
    const unsigned threads = call_.shape().threads_per_block();
    for (unsigned first = 0; first < threads; first += lanes_per_warp)
      warps_.emplace_back(first_lanes(threads - first));
  }
  worker& self = prepare_to_wait(wait_kind::warp, site);
  self.request = request;
  const unsigned rank = rank_in_block();
  ++in_warp_functions_;
  warps_[rank / lanes_per_warp].arrive(rank % lanes_per_warp, self, ready_);
  suspend(self);
  --in_warp_functions_;
  return self.result;
}

void block::yield(call_site site) noexcept {
  this_block.spins_before_yield = spins_per_yield;
  // A spin that goes through barriers takes the whole block round with it, so it uses up the turn sooner.
  patience_ -= std::exchange(barrier_since_yield_, false)
                   ? 1 + static_cast<int>(call_.shape().threads_per_block() / 8)
                   : 1;
  if (patience_ <= 0) status_ = cudaErrorNotReady;

  worker& self = prepare_to_wait(wait_kind::spin, site);
  ready_.push(self);
  // While a thread spins the block never comes to rest, and the thread may be waiting for a warp's result.
  if (++yields_ % yields_per_settling == 0 && in_warp_functions_ != 0 && this_block.unstarted_threads == 0)
    settle_warps();
  suspend(self);
}

void block::exit_thread() noexcept {
  if (running_observer) running_observer->thread_stops();
  worker& self = *current_;
  retire_for(choose_next(), self);
}

void block::abort(cudaError_t status) noexcept {
  status_ = status;
  retire_for(host_, *current_);
}

void wait_at_barrier(call_site site) noexcept {
  if (in_kernel() && running_observer) running_observer->thread_reaches_barrier(__builtin_return_address(0));
  block::running().wait_at_barrier(site);
}
barrier_votes vote_at_barrier(bool in_favour, call_site site) noexcept {
  if (in_kernel() && running_observer) running_observer->thread_reaches_barrier(__builtin_return_address(0));
  return block::running().vote_at_barrier(in_favour, site);
}
void yield_thread(call_site site) noexcept { block::running().yield(site); }
void exit_thread() noexcept { block::running().exit_thread(); }
[[noreturn]] void abort_kernel(cudaError_t status) noexcept { block::running().abort(status); }

}  // namespace cuguard::detail::emulator

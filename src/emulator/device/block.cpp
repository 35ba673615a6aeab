#include "device/block.hpp"

#include <cuguard/emulator/rewritten.hpp>
#include <cuguard/emulator/synchronization.hpp>

#include "device/fatal.hpp"
#include "device/limits.hpp"

extern "C" {
uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;
}

namespace cuguard::detail::emulator {

block_context this_block;
__thread bool running_kernel = false;

struct worker {
  // Unoptimised code and the C library need room beyond what a GPU thread may use.
  fiber stack{limits::local_bytes + 128 * 1024};
  uint3 thread{};
  worker* next = nullptr;
};

namespace {

constexpr unsigned spins_per_yield = 64;

block* running_block = nullptr;
worker* idle_workers = nullptr;

worker& hire() { return idle_workers ? *std::exchange(idle_workers, idle_workers->next) : *new worker; }

void dismiss(worker& idle) noexcept { idle.next = std::exchange(idle_workers, &idle); }

}  // namespace

void block::worker_queue::push(worker& arrival) noexcept {
  arrival.next = nullptr;
  (first ? last->next : first) = &arrival;
  last = &arrival;
}

worker* block::worker_queue::pop() noexcept { return first ? std::exchange(first, first->next) : nullptr; }

block::~block() {
  while (worker* const left = ready_.pop()) dismiss(*left);
  while (worker* const left = at_barrier_.pop()) dismiss(*left);
}

void block::start(uint3 index) noexcept {
  const launch_shape& shape = call_.shape();
  index_ = index;
  context_ = {{0, 0, 0}, shape.threads_per_block(), spins_per_yield,
              grid_id_,  dynamic_shared_base(),     shape.shared_bytes};
}

cudaError_t block::run() {
  const launch_shape& shape = call_.shape();
  if (std::exchange(status_, cudaSuccess) == cudaErrorNotReady) shared_.restore();
  gridDim = shape.grid;
  blockDim = shape.block;
  blockIdx = index_;
  this_block = context_;
  yields_left_ = 64 + 4 * shape.threads_per_block();

  running_block = this;
  running_kernel = true;
  host_.switch_to(choose_next());
  running_kernel = false;

  if (status_ == cudaErrorNotReady) {
    context_ = this_block;
    shared_.save(shape.shared_bytes);
  }
  return status_;
}

block& block::running() noexcept {
  if (!in_kernel()) fatal("host code called a function that only a kernel may call");
  return *running_block;
}

void block::work() noexcept {
  running_block->call_.run_threads();
  running_block->exit_thread();
}

fiber& block::choose_next() noexcept {
  if (this_block.unstarted_threads != 0) {
    current_ = &hire();
    current_->stack.restart(&work);
    return current_->stack;
  }
  if (!ready_.first) std::swap(ready_, at_barrier_);
  current_ = ready_.pop();
  if (!current_) return host_;
  threadIdx = current_->thread;
  return current_->stack;
}

void block::suspend_in(worker_queue& queue) noexcept {
  worker& self = *current_;
  self.thread = threadIdx;
  queue.push(self);
  fiber& next = status_ == cudaSuccess ? choose_next() : host_;
  if (&next != &self.stack) self.stack.switch_to(next);
}

void block::retire_for(fiber& next, worker& retiring) noexcept {
  dismiss(retiring);
  retiring.stack.leave_for(next);
}

void block::wait_at_barrier() noexcept { suspend_in(at_barrier_); }

void block::yield() noexcept {
  this_block.spins_before_yield = spins_per_yield;
  if (--yields_left_ == 0) status_ = cudaErrorNotReady;
  suspend_in(ready_);
}

void block::exit_thread() noexcept {
  worker& self = *current_;
  retire_for(choose_next(), self);
}

void block::abort(cudaError_t status) noexcept {
  status_ = status;
  retire_for(host_, *current_);
}

void wait_at_barrier() noexcept { block::running().wait_at_barrier(); }
void yield_thread() noexcept { block::running().yield(); }
void exit_thread() noexcept { block::running().exit_thread(); }
[[noreturn]] void abort_kernel(cudaError_t status) noexcept { block::running().abort(status); }

}  // namespace cuguard::detail::emulator

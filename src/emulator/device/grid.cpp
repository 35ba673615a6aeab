#include "device/grid.hpp"

#include "device/long_turn.hpp"
#include "device/wait_report.hpp"

namespace cuguard::detail::emulator {
namespace {

uint3 block_index(std::uint64_t number, dim3 extent) noexcept {
  const std::uint64_t row = number / extent.x;
  return {static_cast<unsigned>(number % extent.x), static_cast<unsigned>(row % extent.y),
          static_cast<unsigned>(row / extent.y)};
}

cudaError_t run_turn(block& next) {
  const timed_turn turn(next.call().kernel());
  return next.run();
}

}  // namespace

grid::grid(const kernel_call& call) noexcept : call_(call) {}

bool grid::can_start_block() const noexcept {
  const launch_shape& shape = call_.shape();
  return started_ < shape.blocks() &&
         (suspended_.size() + 1) * shape.threads_per_block() <= limits::resident_threads;
}

std::vector<const block*> grid::resident_blocks() const {
  std::vector<const block*> resident;
  for (const auto* const queue : {&suspended_, &at_barrier_}) {
    for (const auto& each : *queue) resident.push_back(each.get());
  }
  return resident;
}

void grid::open_barrier() noexcept {
  for (const auto& each : at_barrier_) each->pass_grid_barrier();
  suspended_.swap(at_barrier_);
  if (running_observer) running_observer->grid_barrier_opens();
}

cudaError_t grid::run(const allocation_lister& allocations) {
  const auto start = spin_watch::clock::now();
  std::unique_ptr<block> current;
  for (;;) {
    if (can_start_block()) {
      if (!current) current = std::make_unique<block>(call_);
      current->start(block_index(started_++, call_.shape().grid));
      watch_.note_progress();
    } else if (!suspended_.empty()) {
      current = std::move(suspended_.front());
      suspended_.pop_front();
    } else if (at_barrier_.empty()) {
      return cudaSuccess;
    } else if (at_barrier_.size() == call_.shape().blocks()) {
      open_barrier();
      continue;
    } else {
      report_grid_deadlock(resident_blocks(), call_.shape().blocks() - at_barrier_.size());
      return cudaErrorLaunchTimeout;
    }
    const cudaError_t status = run_turn(*current);
    if (current->is_at_grid_barrier()) {
      at_barrier_.push_back(std::exchange(current, nullptr));
      continue;
    }
    if (status == cudaErrorNotReady) break;
    if (status != cudaSuccess) return status;
    watch_.note_progress();
  }
  suspended_.push_back(std::move(current));
  watch_.note_turn(start);
  return check_for_progress(allocations);
}

cudaError_t grid::check_for_progress(const allocation_lister& allocations) {
  if (can_start_block() || !watch_.is_due(suspended_.size())) return cudaErrorNotReady;
  const std::vector<const block*> resident = resident_blocks();
  const std::uint64_t unstarted = call_.shape().blocks() - started_;
  const spin_verdict verdict = watch_.look(resident, allocations);
  if (verdict == spin_verdict::suspect) report_long_spin(resident, unstarted);
  if (verdict != spin_verdict::stuck) return cudaErrorNotReady;
  report_endless_spin(resident, unstarted);
  return cudaErrorLaunchTimeout;
}

}  // namespace cuguard::detail::emulator

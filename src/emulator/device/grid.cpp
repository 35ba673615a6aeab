#include "device/grid.hpp"

#include "device/wait_report.hpp"

namespace cuguard::detail::emulator {
namespace {

// Each suspended thread holds two of the roughly 65,000 mappings that Linux allows a process.
constexpr std::size_t max_resident_threads = 16 * 1024;

uint3 block_index(std::uint64_t number, dim3 extent) noexcept {
  const std::uint64_t row = number / extent.x;
  return {static_cast<unsigned>(number % extent.x), static_cast<unsigned>(row % extent.y),
          static_cast<unsigned>(row / extent.y)};
}

}  // namespace

grid::grid(const kernel_call& call) noexcept : call_(call) {}

bool grid::can_start_block() const noexcept {
  const launch_shape& shape = call_.shape();
  return started_ < shape.blocks() &&
         (suspended_.size() + 1) * shape.threads_per_block() <= max_resident_threads;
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
    } else {
      return cudaSuccess;
    }
    const cudaError_t status = current->run();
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
  std::vector<const block*> resident;
  resident.reserve(suspended_.size());
  for (const auto& each : suspended_) resident.push_back(each.get());
  if (!watch_.is_stuck(resident, allocations)) return cudaErrorNotReady;
  report_endless_spin(resident, call_.shape().blocks() - started_);
  return cudaErrorLaunchTimeout;
}

}  // namespace cuguard::detail::emulator

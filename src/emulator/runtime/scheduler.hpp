#pragma once

#include <condition_variable>
#include <mutex>

#include "runtime/stream.hpp"

namespace cuguard::detail::emulator {

/// Puts stream work off until something waits for it, then runs it on the host thread that waits.
/// Only host functions have threads of their own.
///
/// The caller of each member holds the machine's lock. Those that run work may release it meanwhile, and fail
/// the call if the context is lost.
class scheduler {
 public:
  scheduler(std::mutex& lock, arena& device_memory) : lock_(lock), device_memory_(device_memory) {}

  /// Queues an operation. Runs nothing unless the queue is full.
  void submit(stream& target, operation next);

  /// Runs what the goals depend on, and nothing else unless a kernel spins or a host function blocks.
  void wait(const std::vector<mark>& goals);
  /// Whether the goals are reached. Only a polling loop makes them come closer.
  bool query(const std::vector<mark>& goals, poll_history& polls);
  /// Like `wait`, but returns false if a kernel spins or a host function blocks.
  bool approach(const std::vector<mark>& goals);

  /// What waiting for a stream, or a device, waits for.
  std::vector<mark> work_of(stream& target) const;
  std::vector<mark> work_of(int device) const;
  std::vector<mark> all_work() const;
  /// The ends of the queued host functions.
  std::vector<mark> host_functions() const;

  bool is_idle() const noexcept { return busy_.empty(); }

  /// The error that lost the context, if any.
  cudaError_t sticky_error() const noexcept { return sticky_error_; }
  std::int64_t clock_nanoseconds() const noexcept { return clock_; }

 private:
  enum class patience { until_done, until_stalled };

  void add_implicit_order(const stream& target, std::vector<mark>& after) const;
  std::shared_ptr<traced_work> trace(stream& target, const operation& next);
  bool advance(const std::vector<mark>& goals, patience how_long);
  bool run_first_operation(stream& source);
  cudaError_t run_on_host(stream& source);
  void pause();

  std::mutex& lock_;
  arena& device_memory_;
  std::condition_variable_any progress_;
  std::map<std::uint64_t, std::shared_ptr<stream>> busy_;
  std::uint64_t submissions_ = 0;
  std::int64_t lowest_rank_ = 0;
  std::int64_t clock_ = 0;
  cudaError_t sticky_error_ = cudaSuccess;
};

}  // namespace cuguard::detail::emulator

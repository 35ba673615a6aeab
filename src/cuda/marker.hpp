#pragma once

#include "cuda/context_state.hpp"

#include <memory>

namespace cuguard::detail {

/// Only timed markers can be compared, and they cost three times as much.
enum class timing { off, on };

/// A point in a stream, marked by one of the library's own events. It stays usable after the stream has died.
class marker {
 public:
  /// Marks the end of what is queued on a stream of `home`'s device that is not being captured. Null if the
  /// runtime refuses, or the host has no memory.
  static std::shared_ptr<const marker> place(context_state& home, cudaStream_t stream,
                                             timing kind = timing::off) noexcept;

  /// `cudaDeviceSynchronize`. After it, the markers that were placed before need not ask the runtime.
  static cudaError_t synchronize_device(context_state& current) noexcept;

  marker(context_state& home, cudaEvent_t event, timing kind) : home_(home), event_(event), kind_(kind) {}
  marker(const marker&) = delete;
  marker& operator=(const marker&) = delete;
  ~marker();

  /// Whether the stream is known not to have come this far.
  bool pending() const noexcept;
  /// Whether it is known to have, or never will. If the runtime cannot say, this and `pending` are both
  /// false.
  bool passed() const noexcept { return !pending() && (reached_ || !home_.alive()); }
  /// Whether an earlier question found that it had. Does not call the runtime.
  bool known_reached() const noexcept { return reached_; }
  /// For one that has been reached: whether that is known to have happened before `other` was.
  bool came_before(const marker& other) const noexcept;

  cudaError_t wait() const noexcept;
  /// Makes later work on `stream` wait for this point.
  cudaError_t hold_back(cudaStream_t stream) const noexcept;

 private:
  context_state& home_;
  cudaEvent_t event_;
  timing kind_;
  std::uint64_t first_covering_wait_ = 0;
  mutable std::atomic<bool> reached_{false};
};

using marker_ptr = std::shared_ptr<const marker>;

}  // namespace cuguard::detail

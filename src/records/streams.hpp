// The streams that the program made through the library.
#pragma once

#include "cuda/context_state.hpp"

#include <cuguard/stream.hpp>

#include <memory>

namespace cuguard::detail {

/// A `cuguard::stream`, which its pooled buffers own together with it.
struct shared_stream : std::enable_shared_from_this<shared_stream> {
  shared_stream(context_state& owner, unsigned flags, stream_priority urgency, site at);
  shared_stream(const shared_stream&) = delete;
  shared_stream& operator=(const shared_stream&) = delete;
  ~shared_stream();

  /// Throws `unallocated` if `on` refers to a `cuguard::stream` that is gone. The rest require that it does
  /// not.
  static void expect_alive(const stream_ref& on, site at);

  /// Null for a raw handle.
  static std::shared_ptr<shared_stream> share(const stream_ref& on) {
    return on.owner_ != nullptr ? on.owner_->shared_from_this() : nullptr;
  }

  static context_state* home_of(const stream_ref& on) {
    return on.owner_ != nullptr ? &on.owner_->home : nullptr;
  }

  static std::optional<int> device_of(const stream_ref& on) {
    return on.owner_ != nullptr ? std::optional(on.owner_->home.device) : std::nullopt;
  }

  /// Makes the stream's context current, if that is known.
  static context_scope enter(const stream_ref& on) {
    return on.owner_ != nullptr ? on.owner_->home.enter() : context_scope(nullptr);
  }

  static site line_of(const stream_ref& on) { return on.owner_ != nullptr ? on.owner_->created : site{}; }

  context_state& home;
  cudaStream_t handle = nullptr;
  site created;
  int priority = 0;  // Within the device's range.
  unsigned long long serial = 0;
  /// Called in the stream's context, by whatever keeps memory for it.
  std::atomic<void (*)(shared_stream&) noexcept> before_end{nullptr};
  std::shared_ptr<shared_stream> users_share;  // Held here so that the public header needs no <memory>.
};

bool any_owned_stream_is_capturing();

/// False while the program has shown only the legacy default stream and one blocking stream, which take
/// turns.
bool streams_may_overlap(const stream_ref& used) noexcept;

}  // namespace cuguard::detail

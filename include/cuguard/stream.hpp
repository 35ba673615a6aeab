// Streams, events and waits. Every wait throws the faults of the kernels that it waited for.
#pragma once

#include <cuguard/detail/advice.hpp>
#include <cuguard/detail/source_file.hpp>
#include <cuguard/error.hpp>

namespace cuguard {

class event;
class stream;

namespace detail {

struct context_state;
struct event_timing;
struct shared_stream;

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUGUARD_PER_THREAD_STREAM true
#else
#define CUGUARD_PER_THREAD_STREAM false
#endif

// Stream 0 means something else in each file, so it is resolved there. As a template argument, the
// meaning is part of the symbol's name and the linker cannot merge the two.
template <bool PerThread>
cudaStream_t resolve(cudaStream_t handle) {
  if (handle != nullptr) return handle;
  return PerThread ? cudaStreamPerThread : cudaStreamLegacy;
}

struct non_blocking_t {
  explicit non_blocking_t() = default;
};

struct no_timing_t {
  explicit no_timing_t() = default;
};

/// Accepts a `cudaEvent_t`, and a class that converts to one, such as PyTorch's.
template <class E>
using if_raw_event = require<std::is_convertible_v<const E&, cudaEvent_t> && !std::is_null_pointer_v<E> &&
                             !std::is_convertible_v<const E&, const event&>>;

}  // namespace detail

/// Makes a stream that does not synchronise with the legacy default stream.
inline constexpr detail::non_blocking_t non_blocking{};

/// Makes an event that keeps no time, which is cheaper to record and to wait for.
inline constexpr detail::no_timing_t no_timing{};

/// Of two streams with blocks waiting to run, the device prefers the one with the lower number. Any number
/// can be written `stream_priority{-2}`, and one outside the device's range means the nearest within it.
enum class stream_priority : int { highest = -32768, normal = 0, lowest = 32767 };

/// Refers to a stream that something else owns. `{}` is the calling file's default stream. Once a
/// `cuguard::stream` is gone, a call that is given a reference to it throws `unallocated`.
class stream_ref {
 public:
  template <bool PerThread = CUGUARD_PER_THREAD_STREAM>
  stream_ref() noexcept : handle_(detail::resolve<PerThread>(nullptr)) {}

  template <class S, bool PerThread = CUGUARD_PER_THREAD_STREAM,
            detail::require<std::is_convertible_v<const S&, cudaStream_t> && !std::is_null_pointer_v<S>> = 0>
  stream_ref(const S& handle) : handle_(detail::resolve<PerThread>(handle)) {}

  /// Throws `unallocated` if `owner` was moved from.
  stream_ref(const stream& owner, source_line at = detail::site::here());

  stream_ref(int, detail::advice::write_empty_braces_for_the_default_stream = {}) = delete;

  cudaStream_t get() const noexcept { return handle_; }
  /// Waits for the work queued so far.
  void synchronize(source_line at = detail::site::here()) const;
  /// Holds back later work until the event's last recording has completed. The host does not wait.
  void wait(const event& e, source_line at = detail::site::here()) const;
  /// The same for an event that something else owns. Throws `unallocated` if it is null.
  template <class E, detail::if_raw_event<E> = 0>
  void wait(const E& e, source_line at = detail::site::here()) const {
    wait_for_handle(e, at);
  }
  /// The stream's priority, within the device's range. A lower number is more urgent.
  int priority(source_line at = detail::site::here()) const;

 private:
  friend detail::shared_stream;

  void wait_for_handle(cudaEvent_t awaited, detail::site at) const;

  cudaStream_t handle_;
  detail::shared_stream* owner_ = nullptr;
  unsigned long long serial_ = 0;  // Tells the owner from a later one at its address.
};

/// Owns a stream of the current device. The stream lives on while a pooled buffer needs it.
class stream {
 public:
  stream(source_line at = detail::site::here());
  explicit stream(detail::non_blocking_t, source_line at = detail::site::here());
  explicit stream(stream_priority urgency, source_line at = detail::site::here());
  stream(detail::non_blocking_t, stream_priority urgency, source_line at = detail::site::here());
  stream(stream&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
  stream& operator=(stream other) noexcept {
    std::swap(shared_, other.shared_);
    return *this;
  }
  ~stream();

  cudaStream_t get(source_line at = detail::site::here()) const { return stream_ref(*this, at).get(); }
  void synchronize(source_line at = detail::site::here()) const { stream_ref(*this, at).synchronize(at); }
  void wait(const event& e, source_line at = detail::site::here()) const {
    stream_ref(*this, at).wait(e, at);
  }
  template <class E, detail::if_raw_event<E> = 0>
  void wait(const E& e, source_line at = detail::site::here()) const {
    stream_ref(*this, at).wait(e, at);
  }
  int priority(source_line at = detail::site::here()) const { return stream_ref(*this, at).priority(at); }

 private:
  friend stream_ref;

  detail::shared_stream* shared_;
};

/// Owns an event of the current device. One that was never recorded counts as complete.
class event {
 public:
  event(source_line at = detail::site::here());
  explicit event(detail::no_timing_t, source_line at = detail::site::here());
  event(event&& other) noexcept { swap(other); }
  event& operator=(event other) noexcept {
    swap(other);
    return *this;
  }
  ~event();

  /// Throws `unallocated` if this event was moved from.
  cudaEvent_t get(source_line at = detail::site::here()) const;
  /// Marks the end of the work queued so far on `on`.
  void record(stream_ref on = {}, source_line at = detail::site::here());
  /// Waits for that work.
  void synchronize(source_line at = detail::site::here()) const;
  /// Whether that work has finished. Does not wait.
  bool ready(source_line at = detail::site::here()) const;

 private:
  friend detail::event_timing;

  event(bool timed, detail::site at);

  void swap(event& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(context_, other.context_);
    std::swap(timed_, other.timed_);
  }

  cudaEvent_t handle_ = nullptr;
  detail::context_state* context_ = nullptr;
  bool timed_ = true;
};

/// Waits for both events, and returns the time between them. Throws at once if either has `no_timing`.
float elapsed_ms(const event& start, const event& stop, source_line at = detail::site::here());

/// Waits for all work on the current device.
void synchronize(source_line at = detail::site::here());

}  // namespace cuguard

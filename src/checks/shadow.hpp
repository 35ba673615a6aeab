// Which parts of a checked allocation have been written.
//
// Fresh memory is filled with the poison, and has a shadow of one zero byte for every four. Whatever may
// write a word sets its byte. A word counts as unwritten only if its byte is clear and it still holds the
// poison: the first makes any data legal, and the second covers writes through a pointer taken with `&a[i]`.
#pragma once

#include "checks/byte_ranges.hpp"
#include "cuda/capture.hpp"
#include "records/allocations.hpp"

#include <cuguard/detail/inspect.hpp>

namespace cuguard::detail {

/// What is known of one allocation. The first two never change; the lock of the records guards the rest.
struct shadow_state {
  const record* entry = nullptr;
  std::uint32_t* state_word = nullptr;  // See liveness.hpp.
  marker_ptr poisoned;                  // Of pooled memory.

  std::byte* marks = nullptr;
  bool wholly_written = false;  // Kernels no longer consult the marks.
  bool exposed = false;        // A raw pointer was taken while some was unwritten, so the marks say too much.
  bool excused = false;        // A failed kernel may have left some unwritten.
  bool tracked_again = false;  // It was wholly written once, and then grew.
  bool gives_up_marks = false;  // Memory ran out.
  byte_ranges marked;
  byte_ranges transferred;  // Or otherwise known to hold data, whatever its value.
  std::optional<launch_info> last_writer;
  unsigned launches = 0;
  unsigned users = 0;  // See `shadow`.
};

per_allocation<shadow_state>& shadow_states();

/// The size of the allocation that holds a buffer's marks.
inline std::size_t shadow_bytes(const buffer_info& info) {
  return (words_in(info.bytes()) + shadow_job::step - 1) / shadow_job::step * shadow_job::step;
}

/// A live allocation that may hold poison. While this lives, no other thread frees its memory or its marks,
/// so the runtime can be called without a lock.
class shadow {
 public:
  /// Nothing unless kernels may find unwritten elements in it.
  static std::optional<shadow> tracked(record_id id) {
    return find(id, [](const shadow_state& s) { return !s.wholly_written; });
  }
  /// The same, and also if it is only exposed.
  static std::optional<shadow> poisoned(record_id id) {
    return find(id, [](const shadow_state& s) { return !s.wholly_written || s.exposed; });
  }
  /// Nothing unless it could be tracked.
  static std::optional<shadow> with_marks(record_id id) {
    return find(id, [](const shadow_state& s) { return s.marks != nullptr && !s.gives_up_marks; });
  }

  shadow_state& state(const records_lock&) const { return *state_; }
  const record& entry() const { return *state_->entry; }
  context_state& home() const { return *entry().home; }
  std::uint32_t* state_word() const { return state_->state_word; }
  std::size_t bytes() const { return entry().info.bytes_in_use(); }
  std::size_t offset_of(const std::byte* p) const { return static_cast<std::size_t>(p - entry().info.data); }
  std::byte* mark_at(std::size_t offset) const { return marks_ + offset / word_bytes; }

  /// For a write that was just queued on `stream`, or with none for one that may happen at any time.
  void mark(std::size_t begin, std::size_t end, const work_stream* stream) const;
  /// For a raw pointer to these bytes.
  void expose(std::size_t begin, std::size_t end) const;
  /// For bytes that are known to hold data.
  void verify(std::size_t begin, std::size_t end) const;
  /// For a buffer that has grown: the bytes from `offset` on are unwritten.
  void track_from(std::size_t offset) const;
  /// Tells kernels that all is written, in the order of `stream` or with none at once.
  void finish(cudaStream_t stream = nullptr) const;
  /// The same for one that a search has found written, and may have told them of. Its marks are freed in no
  /// hurry, since that would land among the program's launches.
  void finish_searched(bool kernels_know) const;

 private:
  struct leave {
    void operator()(shadow_state* state) const noexcept;
  };

  void tell_kernels(cudaStream_t stream) const;
  void stop_tracking(std::size_t weight_of_marks) const;

  explicit shadow(shadow_state& state) : state_(&state), marks_(state.marks) {}
  static std::optional<shadow> find(record_id id, bool (*wanted)(const shadow_state&));

  std::unique_ptr<shadow_state, leave> state_;
  std::byte* marks_;
};

/// Waits until no thread has a `shadow` of the allocation.
void await_shadow_users(record_id id) noexcept;

/// The same, and then takes its marks. The caller frees them, once no kernel can
/// be using them.
std::byte* take_marks(record_id id) noexcept;

}  // namespace cuguard::detail

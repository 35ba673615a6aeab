// What a check is told. Each check keeps its own state, and is listed in all.cpp. A release program tells
// none.
#pragma once

#include "cuda/capture.hpp"
#include "records/allocations.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

/// Some elements that a piece of work may read or write.
struct use {
  region range;
  std::size_t element_bytes;
  bool writes;
  bool doubtful = false;  // The view was only found among an argument's bytes, and may be a dead one.
  std::size_t restricted_argument = 0;  // Its position from 1, if it goes to a `restrict_ptr`.
};

/// One launch or transfer. A copy's uses are its destination and then its source.
struct work {
  use_kind kind;
  call_site call;
  stream_ref on;
  const work_stream& stream;
  std::vector<use> uses{};
  element type{};      // Of a transfer.
  bool waits = false;  // Whether the call waits for it.
  const launch_info* launch = nullptr;
  context_state* home = nullptr;  // The current context's, once something has needed it.
  marker_ptr end{};               // Follows the work, once something has needed it.

  context_state& state() { return *(home != nullptr ? home : home = &current_state()); }
};

/// What became of an allocation's memory.
enum class fate {
  freed_in_stream,  // In the order of the record's stream.
  freed,            // With the device idle.
  still_there,      // It was released, or is borrowed.
  lost,             // It went with its context.
};

class check {
 public:
  /// Before the record is published. `views` is what its device views will carry. If this throws, `freed`
  /// follows.
  virtual void allocated(const record&, origin& /*views*/) {}

  /// It has grown within its capacity, from `old_bytes`, by elements that may stay unwritten.
  virtual void grown(const record&, std::size_t /*old_bytes*/) {}

  /// Just before work is queued, just after, and once a call that waits for it has.
  virtual void before_use(work&) {}
  virtual void after_use(work&) {}
  virtual void finished(const work&) {}

  /// After any wait of the library's that succeeded.
  virtual void waited() {}
  /// Then, if that wait was a `synchronize` that found no fault.
  virtual void synchronized() {}

  /// The memory is about to leave the library, and its views stay valid. If this throws, it does not.
  virtual void releasing(const record&) {}
  /// The memory is about to be freed, and the record is still live.
  virtual void freeing(const record&) noexcept {}
  /// Then, if the pool will keep it for the next buffer of the record's stream.
  virtual void recycling(record&) noexcept {}
  /// The last that is heard of a record.
  virtual void freed(record&, fate) noexcept {}

  /// An allocation has failed. A program that fits the device in release must fit it checked.
  virtual void give_up_memory(context_state&) {}

 protected:
  ~check() = default;
};

}  // namespace cuguard::detail

// One record for each allocation, live or recently ended, found from the id that a view carries.
#pragma once

#include "byte_ranges.hpp"
#include "facts.hpp"
#include "marker.hpp"
#include "shared_stream.hpp"

namespace cuguard::detail {

/// A use of a buffer on a stream that may not have finished.
struct pending_use {
  use_facts facts;
  marker_ptr end;
};

/// Its address is stable, and it is never destroyed: an ended one is kept for reports, and then reused.
/// Once it is published, what changes does so under the lock of the table.
struct record {
  record_id id = 0;
  buffer_facts facts;
  bool checked = false;
  bool adopted = false;
  bool unverified = false;  // Borrowed memory that the driver did not know.
  context* home = nullptr;

  // Of pooled memory.
  stream_ref on;
  std::shared_ptr<shared_stream> keeps_alive;
  bool made_in_capture = false;
  marker_ptr ready;  // After which a checked one has been poisoned.
  marker_ptr gone;   // After which its state says that it was freed.

  // The words that `origin::state` points to.
  std::uint32_t* device_state = nullptr;
  std::uint32_t host_state = 0;

  // Belong to written.cpp.
  std::byte* shadow = nullptr;
  bool wholly_written = true;
  std::atomic<unsigned> leases{0};
  unsigned launches = 0;
  std::size_t words_seen_written = 0;
  byte_ranges marked;       // In the shadow.
  byte_ranges transferred;  // Or otherwise known to hold data, whatever its value.
  bool exposed = false;     // A raw pointer was taken while some of it was unwritten.
  bool excused = false;     // A failed kernel may have left some of it unwritten.
  std::optional<launch_facts> last_writer;

  // Belong to stream_order.cpp.
  std::vector<pending_use> uses;
  unsigned waits_seen = 0;

  bool published = false;

  void set_host_state(std::uint32_t state) { __atomic_store_n(&host_state, state, __ATOMIC_RELAXED); }
};

/// The table is indexed by this, and so are the state words on each device.
std::size_t slot_of(record_id id) noexcept;

/// A blank record with a new id, which is not found until it is published.
record& reserve_record();
void publish_record(record& entry, buffer_facts facts);
/// From now on the host takes its views for stale.
void end_record(record& entry, ending how, site at) noexcept;
/// Lets its slot be reused, once many others have followed it. Also for one that was never published.
void retire_record(record& entry) noexcept;

/// Holds the lock of the table. Never call the runtime meanwhile: that could block, or run a host function.
class records_lock {
 public:
  records_lock();

  /// Null if the id is 0 or of another copy of the library, or if its record has been reused.
  record* find(record_id id) const;
  /// The same, and also null if it has ended.
  record* find_live(record_id id) const;
  bool was_reused(record_id id) const;
  std::vector<record*> live() const;
  std::size_t peak_device_bytes() const;

 private:
  std::lock_guard<std::mutex> lock_;
};

std::optional<buffer_facts> find_buffer(record_id id);

/// The live allocations, largest first.
std::vector<buffer_facts> live_buffers();

}  // namespace cuguard::detail

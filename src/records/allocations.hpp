// One record for each allocation, live or recently ended, found from the id that a view carries.
#pragma once

#include "cuda/marker.hpp"
#include "records/streams.hpp"
#include "report/info.hpp"

#include <deque>
#include <mutex>

namespace cuguard::detail {

/// How a record came by its memory. It inherits that of a buffer which shrinks, whose old views go stale.
enum class obtain { allocate, adopt, borrow, inherit };

/// What is known to be in memory that no buffer has used since.
enum class contents { unknown, poisoned, zeroed };

/// Its address is stable, and it is never destroyed: an ended one is kept for reports, and then reused.
/// Once it is published, what changes does so under the lock of the table.
struct record {
  record_id id = 0;
  buffer_info info;
  obtain obtained = obtain::allocate;
  purpose use = purpose::general;
  contents holds = contents::unknown;  // Before the record is published, and after it has ended.
  bool owns_memory = true;             // Until that is freed, or passed on to another record.
  bool unverified = false;             // Borrowed memory that the driver did not know.
  context_state* home = nullptr;       // Null for borrowed memory of which only the name is kept.

  // Of adopted memory.
  bool adopted = false;  // Stays true after a shrink, when `obtained` is `inherit`.
  std::unique_ptr<any_deleter> deleter;

  // Of pooled memory.
  memory_resource* resource = nullptr;  // Null for the library's pool.
  std::size_t alignment = 1;
  stream_ref on;
  std::shared_ptr<shared_stream> keeps_alive;
  bool made_in_capture = false;

  marker_ptr reusable_after;     // Queued work still writes a word that belongs to this slot.
  std::uint32_t host_state = 0;  // What a host view's `origin::state` points to.
  bool published = false;

  void set_host_state(std::uint32_t state) { __atomic_store_n(&host_state, state, __ATOMIC_RELAXED); }
};

/// The table is indexed by this, and so are the state words on each device.
std::size_t slot_of(record_id id) noexcept;

/// A blank record with a new id, which is not found until it is published.
record& reserve_record();
void publish_record(record& entry) noexcept;
/// For a buffer that grows or shrinks within its capacity.
void set_size(record& entry, std::size_t size) noexcept;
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

/// What one module keeps about each allocation. It is guarded by the lock of the records.
template <class State>
class per_allocation {
 public:
  State& start(const records_lock&, record_id id) {
    if (slot_of(id) >= slots_.size()) slots_.resize(slot_of(id) + 1);
    return (slots_[slot_of(id)] = {id, State()}).second;
  }

  State* find(const records_lock&, record_id id) {
    return id != 0 && slot_of(id) < slots_.size() && slots_[slot_of(id)].first == id
               ? &slots_[slot_of(id)].second
               : nullptr;
  }

 private:
  std::deque<std::pair<record_id, State>> slots_;
};

std::optional<buffer_info> find_buffer(record_id id);

/// The live allocations, largest first.
std::vector<buffer_info> live_buffers();

}  // namespace cuguard::detail

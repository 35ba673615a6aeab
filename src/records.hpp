// One record for each allocation, live or recently ended, found from the id that a view carries.
#pragma once

#include "facts.hpp"
#include "marker.hpp"
#include "shared_stream.hpp"

namespace cuguard::detail {

/// Its address is stable, and it is never destroyed: an ended one is kept for reports, and then reused.
/// `facts` and `id` change only under the lock of the table, the rest only through the owner.
struct record {
  record_id id = 0;
  buffer_facts facts;
  bool checked = false;
  context* home = nullptr;

  // Of pooled memory.
  stream_ref on;
  std::shared_ptr<shared_stream> keeps_alive;
  bool made_in_capture = false;
};

/// A blank record with a new id, which is not found until it is published.
record& reserve_record();
void publish_record(record& entry, buffer_facts facts);
/// Also for one that was never published.
void end_record(record& entry, ending how, site at) noexcept;

/// Nothing if the id is of another copy of the library, or its record has been reused.
std::optional<buffer_facts> find_buffer(record_id id);

}  // namespace cuguard::detail

// Finds uses of one range on two streams that nothing orders.
//
// The library cannot see raw events and waits, so it does not reason about order: it observes it. Each use is
// followed by a marker, and one that conflicts with an unfinished use is also preceded by one. See races.hpp.
#pragma once

#include "records.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

/// A launch has nothing to race with while there is only the legacy default stream and one blocking stream.
/// This says that there may be more.
void note_concurrent_streams() noexcept;

/// One call's use of buffers on a stream. It does nothing in a release program or in a capture.
class operation {
 public:
  operation(use_kind kind, const call_site& call, const stream_ref& on, const std::string* kernel = nullptr,
            context* current = nullptr);

  /// With no bytes, the buffer is only kept from being reused.
  void uses(record_id id, const std::byte* first, std::size_t bytes, bool writes);
  /// The same for a view that may be a dead one. It is never the subject of a report.
  void may_use(record_id id);
  void uses(const region& r, std::size_t element_bytes, bool writes) {
    uses(r.id, r.data, r.extent_in_bytes(element_bytes), writes);
  }

  /// Call just before the work is queued.
  void begin();
  /// Call just after, unless the call waits for it. Returns the marker that follows the work, if one was
  /// needed.
  marker_ptr end();

 private:
  use_facts common_;
  cudaStream_t stream_;
  bool active_;
  context* home_;
  std::vector<std::pair<record_id, use_facts>> ranges_;
};

/// Lets `vet_host_access` know that transfers may have finished.
void note_wait() noexcept;

}  // namespace cuguard::detail

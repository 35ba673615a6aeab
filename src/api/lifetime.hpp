// The beginning and the end of an allocation: its record, its memory, and the checks that follow it. Each
// runs within a `public_call`, or needs none.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// A record, and what its device views start from.
struct opened {
  record& entry;
  origin views;
};

enum class obtain { allocate, adopt, borrow };

/// Publishes a record, in the context of `on` or else the current one. Unless it allocates, `info` has the
/// address. Throws `out_of_memory`.
opened open_record(buffer_info info, obtain how, const stream_ref& on, site at);

/// Frees its memory, and ends the record.
void close_record(record& entry, ending how, site at) noexcept;

/// Ends the record and leaves the memory, whose views stay valid.
void release_record(record& entry, site at);

}  // namespace cuguard::detail

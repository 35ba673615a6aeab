// The beginning and the end of an allocation: its record, its memory, and the checks that follow it. Each
// runs within a `public_call`, or needs none.
#pragma once

#include "cuda/capture.hpp"
#include "records/allocations.hpp"

namespace cuguard::detail {

/// A record, and what its device views start from.
struct opened {
  record& entry;
  origin views;
};

/// Where a new record's memory comes from.
struct supply {
  obtain how = obtain::allocate;
  bool is_whole_allocation = false;  // Unless it is from a resource.
  // Of pooled memory.
  stream_ref on{};
  std::optional<memory_resource*> resource{};  // Null for the library's pool; nothing for the default one.
  std::size_t alignment = 1;
  purpose use = purpose::general;

  /// More of what `entry` has.
  static supply like(const record& entry, obtain how) {
    return {how, how == obtain::allocate, entry.on, entry.resource, entry.alignment};
  }
};

/// Publishes a record, in the context of its stream or else the current one. Unless it allocates, `info` has
/// the address. Throws `out_of_memory`.
opened open_record(buffer_info info, const supply& from, site at);

/// Ends the record, and passes its memory on to a new one of `size` elements. So old views go stale.
opened shrink_record(record& entry, std::size_t size, site at);

/// Tells the checks that the first `rows` rows of `to` now start with the same `width` bytes as those of
/// `from`, in the order of `stream`.
void note_kept_elements(const record& to, const record& from, std::size_t width, std::size_t rows,
                        const work_stream& stream, site at);

/// Makes the record's context current. Throws `stale_view` if that has been reset.
context_scope enter_home_of(const record& entry, site at);

/// Frees its memory, and ends the record.
void close_record(record& entry, ending how, site at) noexcept;

/// Ends the record and leaves the memory, whose views stay valid.
void release_record(record& entry, site at);

}  // namespace cuguard::detail

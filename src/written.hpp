// Which parts of a checked allocation have been written.
//
// Fresh memory is filled with the poison, and has a shadow of one zero byte for every four. Whatever may
// write a word sets its byte. A word counts as unwritten only if its byte is clear and it still holds the
// poison: the first makes any data legal, and the second covers writes through a pointer taken with `&a[i]`.
#pragma once

#include "records.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

inline std::size_t words_in(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

/// A copy of what is needed of a record, so that the runtime can be called without its lock.
/// While it lives, no other thread frees the memory or the shadow.
struct tracked {
  struct end_lease {
    void operator()(record* entry) const noexcept { --entry->leases; }
  };
  using lease = std::unique_ptr<record, end_lease>;

  record_id id;
  context* home;
  std::uint32_t* state;
  std::byte* shadow;
  const std::byte* data;
  std::size_t bytes;
  bool pooled;
  bool exposed;  // Then the shadow says too much, or is gone.
  lease held;
};

/// Nothing unless the allocation is live and kernels may find unwritten elements in it.
std::optional<tracked> find_tracked(record_id id);
/// The same, and also if only a raw pointer to it has been taken, through which nothing need have been
/// written.
std::optional<tracked> find_poisoned(record_id id);

/// Waits until no thread has a `tracked` of an allocation that has ended or is wholly written.
void await_leases(record_id id) noexcept;

/// Poisons new memory and gives it a shadow. If there is no room for that, it counts as written.
void start_tracking(record& entry, const buffer_facts& facts, const call_site& call);

/// For memory that arrives with contents.
void start_as_written(record& entry, const call_site& call);

/// Stops the tracking, and frees the shadow once the device has finished with it. Views stay valid.
void stop_tracking(record& entry, const call_site& call);

/// What a view needs to find the shadow.
std::uintptr_t shadow_bias(const record& entry);

/// Notes a write that was just queued on `stream`.
void note_written(const region& to, std::size_t element_bytes, cudaStream_t stream, const call_site& call);

/// The same for a copy, which passes on what is unwritten in its source.
void note_copied(const region& to, const region& from, std::size_t element_bytes, cudaStream_t stream,
                 const call_site& call);

/// Notes that the bytes from `begin` to `end` are known to hold data.
void note_verified(record_id id, std::size_t begin, std::size_t end);

/// Notes a launch that may write the allocation.
void note_writer(record_id id, const launch_facts& launch);

/// The threads that failed have left their results unwritten. That is no further mistake, so this stops the
/// tracking of all that their kernel may have written.
void excuse_unwritten(const failed_launch& failure);
bool is_unwritten_excused(record_id id);

/// Stops the tracking, without waiting for any stream.
void note_wholly_written(record_id id, const call_site& call);

/// For a launch. Now and then it looks whether kernels have written all of a large buffer, since they run
/// faster once that is known. It waits for no stream of the user's.
bool is_live_and_written(record_id id, const call_site& call);

/// Takes the shadow from its record. The caller frees it, once no kernel can be using it.
std::byte* take_shadow(record_id id) noexcept;

}  // namespace cuguard::detail

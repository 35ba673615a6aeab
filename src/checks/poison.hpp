// Preparing memory that nothing has written: a pool's in the order of its stream, and any other at once.
#pragma once

#include "records/allocations.hpp"

namespace cuguard::detail {

/// Poisons the record's elements from the word at or after `offset` on, as far as they are the library's to
/// write.
void fill_with_poison(const record& entry, std::size_t offset = 0);

/// Sets `n` marks of the record's shadow.
void set_marks(const record& entry, std::byte* first, std::size_t n, bool written);

/// A marker behind all this, which other streams must wait for. Null if it is done.
marker_ptr mark_end_of_poisoning(const record& entry);

}  // namespace cuguard::detail

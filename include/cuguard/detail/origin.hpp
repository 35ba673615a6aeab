// What a checked view knows of the memory it came from. The layout is shared with the compiled library.
#pragma once

#include <cuguard/detail/site.hpp>

#include <cstdint>

namespace cuguard::detail {

/// Names an allocation record: its slot above its key. The key grows each time that the slot is reused, so an
/// id is never given out twice. 0 is memory that the library knows nothing of.
using record_id = std::uint64_t;

CUGUARD_INLINE constexpr std::uint32_t key_of(record_id id) { return static_cast<std::uint32_t>(id); }

// A view made inside a kernel has no record. Its id is one of these bits and the address of a function's
// name.
inline constexpr record_id array_bit = record_id{1} << 63;
inline constexpr record_id dynamic_shared_bit = record_id{1} << 62;
inline constexpr record_id in_kernel_bits = array_bit | dynamic_shared_bit;

struct origin {
  record_id id = 0;
  /// The allocation's state, in the memory space of the view; null if no history is kept. Equal to the key
  /// when an access needs only its bounds check; below it while elements may be unwritten or, on the host,
  /// transfers in flight; above it once the memory has been freed.
  std::uint32_t* state = nullptr;
  /// Plus a quarter of an address, the address of the byte that says whether that word was written.
  std::uintptr_t shadow = 0;
};

/// The start of every checked device view. `launch` finds those within a struct by their `magic`.
struct view_header {
  static constexpr std::uint64_t expected_magic = 0xC06A'4D5E'91B7'F23DULL;
  static constexpr std::uint32_t writable = 1U << 31;
  static constexpr std::uint32_t pointer_like = 1U << 30;
  /// The elements need not be the ones that follow the first.
  static constexpr std::uint32_t gaps = 1U << 29;
  static constexpr std::uint32_t element_bytes = gaps - 1;

  std::uint64_t magic = expected_magic;
  origin from;
  /// For a report: the number that `launch` sets in the kernel's copy or, in a view that `checked` made, the
  /// address of a text with the array's extents.
  std::uint64_t provenance = 0;
  std::uint32_t layout = 0;
  /// Whether a kernel must read `from.state`. `launch` clears this for memory that is alive and all written.
  std::uint32_t has_history = 0;
};

}  // namespace cuguard::detail

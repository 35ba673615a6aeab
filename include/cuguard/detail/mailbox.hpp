// The memory through which a failing kernel thread tells the host. send_fault.hpp writes it.
#pragma once

#include <cuguard/detail/config.hpp>

#include <cstdint>

namespace cuguard::detail {

using word = unsigned long long;  // The 64-bit type of CUDA's atomics.

enum class fault : std::uint32_t {
  none,
  index,             // `detail` is the view's address.
  axis,              // `detail` is an `axis_detail`.
  rank,              // `index` is the axis that was asked for.
  subrange,          // `detail` is the number of elements asked for.
  shape,             // `index` is the number of elements that the extents need.
  misaligned,        // `index` is the alignment, `detail` the address.
  odd_pitch,         // `detail` is a pitch that is no multiple of the element.
  stale,             // `detail` is the view's address.
  unwritten,         // `detail` is the view's address.
  unwritten_update,  // The same for an atomic.
  steps,             // `index` is the last that `strided` would reach, `detail` the number of elements.
  window,            // `detail` is the `axis_detail` of the number of elements asked for.
};

inline constexpr int axis_shift = 56;
inline constexpr int rank_shift = 60;
/// An axis and the rank of its view, above that view's address.
CUGUARD_INLINE constexpr word axis_detail(word axis, word rank, word address) {
  return rank << rank_shift | axis << axis_shift | address;
}
CUGUARD_INLINE constexpr word axis_in(word detail) {
  return detail << (64 - rank_shift) >> (64 - rank_shift + axis_shift);
}
CUGUARD_INLINE constexpr word rank_in(word detail) { return detail >> rank_shift; }
CUGUARD_INLINE constexpr word address_in(word detail) { return detail & ((word{1} << axis_shift) - 1); }

/// Written by the first thread of a grid to fail at some line on some buffer.
struct fault_message {
  word grid;
  word id;
  word index;
  word extent;
  word detail;
  word rank;  // Of the thread within its grid.
  fault what;
  std::uint32_t launch;
  std::uint32_t element_bytes;
  std::uint32_t shared_bytes;
  std::uint32_t grid_dim[3];
  std::uint32_t block_dim[3];
  int line;
  std::uint32_t in_shared_memory;
  char file[128];
  char function[64];
  char extents[64];
  char type[224];
};

/// A checksum that is never 0. The kernel has no fence between a message and its flag, so the flag is this
/// number, and the host takes a message for whole only once the two agree.
CUGUARD_INLINE std::uint32_t seal_of(const volatile fault_message& message) {
  using piece [[gnu::may_alias]] = word;
  const auto* const pieces = reinterpret_cast<const volatile piece*>(&message);
  word sum = 0;
  CUGUARD_NO_UNROLL
  for (unsigned i = 0; i < sizeof message / sizeof sum; ++i)
    sum = (sum ^ sum >> 32 ^ pieces[i]) * 0x9E3779B97F4A7C15ULL;
  return static_cast<std::uint32_t>(sum >> 32) | 1;
}

/// Where the threads meet that share a message. In device memory, because atomics on mapped memory are not.
struct fault_tally {
  /// Added to a signed index, so that unsigned atomics order it.
  static constexpr word bias = word{1} << 63;

  word owner;  // The grid, a hash of the line and buffer, and a hash of the view that failed first.
  word threads;
  // Each half of the index, below the complement of its thread's rank. An atomic maximum then keeps the
  // lowest thread's, with no lock, and so a report is the same in every run.
  word lowest[2];
  word least_index;     // Biased, and complemented.
  word greatest_index;  // Biased.
  word more_lines;      // Set if the grid failed at more lines than it may have messages.
};

/// How many messages may wait for the host, and how many of them may be one grid's.
inline constexpr unsigned mailbox_slots = 64;
inline constexpr unsigned slots_per_grid = 8;

template <unsigned Slots>
struct basic_mailbox {
  std::uint32_t overflowed;
  std::uint32_t seals[Slots];
  fault_message messages[Slots];
};

/// How many searches of a shadow may be queued at once. See shadow_kernel.hpp.
inline constexpr unsigned search_slots = 64;

/// In mapped host memory, so that it can be read while a kernel hangs, or after one has killed the context.
struct mailbox : basic_mailbox<mailbox_slots> {
  std::uint32_t verdicts[search_slots];
};

struct fault_route {
  mailbox* box;
  fault_tally* tallies;
  bool traps;
};

/// One per source file and context. The spare slots serve kernels that run before the library's first call.
struct file_link {
  fault_route route;
  fault_tally spare_tallies[slots_per_grid];
  basic_mailbox<slots_per_grid> spare;
};

}  // namespace cuguard::detail

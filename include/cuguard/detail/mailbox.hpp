// The memory through which a failing kernel thread tells the host. send_fault.hpp writes it.
#pragma once

#include <cstdint>

namespace cuguard::detail {

using word = unsigned long long;  // The 64-bit type of CUDA's atomics.

enum class fault : std::uint32_t {
  none,
  index,       // `detail` is the view's address.
  axis,        // `detail` is the axis.
  rank,        // `index` is the axis that was asked for.
  subrange,    // `detail` is the number of elements asked for.
  shape,       // `index` is the number of elements that the extents need.
  misaligned,  // `index` is the alignment, `detail` the address.
  odd_pitch,   // `detail` is a pitch that is no multiple of the element.
  stale,       // `detail` is the view's address.
  unwritten,   // `detail` is the view's address.
};

/// Written by the first thread of a grid to fail.
struct fault_note {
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
  char file[132];
  char function[64];
  char type[224];
};

/// Where the failing threads of one grid meet. In device memory, because atomics on mapped memory are not.
struct fault_claim {
  word owner;  // The grid, above a hash of the access that failed first.
  word threads;
  // Each half of the index, below the complement of its thread's rank. An atomic maximum then keeps the
  // lowest thread's, with no lock, and so a report is the same in every run.
  word lowest[2];
};

/// How many grids may have failed before the host has looked at any.
inline constexpr unsigned mailbox_slots = 64;

/// In mapped host memory, so that it can be read while a kernel hangs, or after one has killed the context.
struct mailbox {
  std::uint32_t overflowed;
  std::uint32_t ready[mailbox_slots];
  fault_note notes[mailbox_slots];
};

struct fault_route {
  mailbox* box;
  fault_claim* claims;
};

/// One per source file and device. The spare slot serves kernels that run before the library's first call.
struct fault_port {
  fault_route route;
  fault_claim spare_claim;
  fault_note spare_note;
  std::uint32_t spare_ready;
};

}  // namespace cuguard::detail

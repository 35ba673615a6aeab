// The failure path of a kernel's checks: tell the host, then end the thread. It is out of line, formats
// nothing, and has no fence, because even a fence that never runs slows the kernel's atomics.
#pragma once

#include <cuguard/detail/origin.hpp>
#include <cuguard/detail/source_file.hpp>
#include <cuguard/detail/thread.hpp>
#include <cuguard/element.hpp>

#if CUGUARD_CHECKS && CUGUARD_KERNELS
namespace cuguard::detail {

/// Copies what follows the last `separator` of `text`, cut to fit.
template <std::size_t Capacity>
__device__ __forceinline__ void copy_text(volatile char (&to)[Capacity], const char* text, char separator) {
  unsigned length = 0;
  CUGUARD_NO_UNROLL
  for (; text != nullptr && *text != '\0'; ++text) {
    if (*text == separator) {
      length = 0;
    } else if (length + 1 < Capacity) {
      to[length++] = *text;
    }
  }
  to[length] = '\0';
}

/// Counts this thread's failure against its grid. Returns the slot to write the note in, or -1 if another
/// thread does that, or `slots` if all are taken.
__device__ __forceinline__ int claim_slot(fault_claim* claims, int slots, std::uint32_t access, word index) {
  constexpr int hash_bits = 24;
  const word mine = word{1} << 63 | this_thread::grid() << hash_bits | (access * 0x9E3779B1U) >> 8;
  CUGUARD_NO_UNROLL
  for (int slot = 0; slot < slots; ++slot) {
    fault_claim& claim = claims[slot];
    const word owner = this_thread::claim(claim.owner, mine);
    if (owner != 0 && (owner ^ mine) >> hash_bits != 0) continue;

    this_thread::increment(claim.threads);
    const word rank = this_thread::rank();
    if ((owner == 0 || owner == mine) && rank < 0xFFFFFFFFU) {
      this_thread::raise(claim.lowest[0], ~rank << 32 | (index & 0xFFFFFFFFU));
      this_thread::raise(claim.lowest[1], ~rank << 32 | index >> 32);
    }
    return owner == 0 ? slot : -1;
  }
  return slots;
}

[[noreturn, maybe_unused]] static __device__ CUGUARD_COLD void send_fault(
    fault what, word index, word extent, word detail, record_id id, std::uint32_t launch, const char* file,
    int line, const char* type, std::uint32_t element_bytes) {
  fault_port& port = this_files_port;
  mailbox* const box = static_cast<volatile fault_route&>(port.route).box;
  const int slots = box != nullptr ? int{mailbox_slots} : 1;
  const word access =
      (id ^ id >> 29) + extent * 31 + detail * 61 + static_cast<word>(line) * 8191 + static_cast<word>(what);
  const int slot = claim_slot(box != nullptr ? port.route.claims : &port.spare_claim, slots,
                              static_cast<std::uint32_t>(access), index);
  if (slot == slots) {
    if (box != nullptr) this_thread::publish(box->overflowed);
  } else if (slot >= 0) {
    volatile fault_note& note = box != nullptr ? box->notes[slot] : port.spare_note;
    note.what = what;
    note.index = index;
    note.extent = extent;
    note.detail = detail;
    note.id = id;
    note.launch = launch;
    note.line = line;
    note.element_bytes = element_bytes;
    copy_text(note.file, file, '/');
    copy_text(note.type, type, '=');
    copy_text(note.function,
              (id & in_kernel_bits) != 0 ? reinterpret_cast<const char*>(id & ~in_kernel_bits) : nullptr,
              '\0');
    note.grid = this_thread::grid();
    note.rank = this_thread::rank();
    note.shared_bytes = this_thread::dynamic_shared_bytes();
    note.grid_dim[0] = gridDim.x;
    note.grid_dim[1] = gridDim.y;
    note.grid_dim[2] = gridDim.z;
    note.block_dim[0] = blockDim.x;
    note.block_dim[1] = blockDim.y;
    note.block_dim[2] = blockDim.z;
    this_thread::publish(box != nullptr ? box->ready[slot] : port.spare_ready);
  }
  this_thread::exit();
}

/// Adds the arguments that follow from the type, which keeps them out of every access.
template <class T, fault What>
[[noreturn]] __device__ CUGUARD_COLD void fail(word index, word extent, word detail, record_id id,
                                               std::uint32_t launch, const char* file, int line) {
  send_fault(What, index, extent, detail, id, launch, file, line, signature<T>(), sizeof(T));
}

}  // namespace cuguard::detail
#endif

// The failure path of a kernel's checks: it tells the host. It is out of line, formats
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

/// A failed check. It waits in local memory, since the registers of this path would count against every
/// kernel.
struct failure {
  word index, extent, detail;
  record_id id;
  const char* file;
  const char* type;
  fault what;
  std::uint32_t launch;
  std::uint32_t element_bytes;
  int line;
};

__device__ __forceinline__ void write_note(volatile fault_note& note, const volatile failure& f) {
  note.what = f.what;
  note.index = f.index;
  note.extent = f.extent;
  note.detail = f.detail;
  note.id = f.id;
  note.launch = f.launch;
  note.line = f.line;
  note.element_bytes = f.element_bytes;
  copy_text(note.file, f.file, '/');
  copy_text(note.type, f.type, '=');
  copy_text(note.function,
            reinterpret_cast<const char*>((f.id & in_kernel_bits) != 0 ? f.id & ~in_kernel_bits : 0), '\0');
  note.grid = this_thread::grid();
  note.rank = this_thread::rank();
  note.shared_bytes = this_thread::dynamic_shared_bytes();
  note.grid_dim[0] = gridDim.x;
  note.grid_dim[1] = gridDim.y;
  note.grid_dim[2] = gridDim.z;
  note.block_dim[0] = blockDim.x;
  note.block_dim[1] = blockDim.y;
  note.block_dim[2] = blockDim.z;
}

[[maybe_unused]] static __device__ CUGUARD_COLD void send_fault(const volatile failure& f) {
  fault_port& port = this_files_port;
  mailbox* const box = static_cast<volatile fault_route&>(port.route).box;
  const int slots = box != nullptr ? int{mailbox_slots} : 1;
  const word access = (f.id ^ f.id >> 29) + f.extent * 31 + f.detail * 61 + static_cast<word>(f.line) * 8191 +
                      static_cast<word>(f.what);
  const int slot = claim_slot(box != nullptr ? port.route.claims : &port.spare_claim, slots,
                              static_cast<std::uint32_t>(access), f.index);
  if (slot == slots) {
    if (box != nullptr) this_thread::publish(box->overflowed);
  } else if (slot >= 0) {
    write_note(box != nullptr ? box->notes[slot] : port.spare_note, f);
    this_thread::publish(box != nullptr ? box->ready[slot] : port.spare_ready);
  }
}

/// Adds what follows from the type, which keeps that out of every access. The caller then ends the thread.
template <class T>
__device__ CUGUARD_COLD void fail(fault what, word index, word extent, word detail, record_id id,
                                  std::uint32_t launch, const char* file, int line) {
  const failure f{index, extent, detail, id, file, signature<T>(), what, launch, sizeof(T), line};
  send_fault(f);
}

}  // namespace cuguard::detail
#endif

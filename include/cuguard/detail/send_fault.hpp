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

/// A failed check. It waits in local memory, since the registers of this path would count against every
/// kernel.
struct failure {
  word index, extent, detail;
  record_id id;
  word provenance;
  const char* file;
  const char* type;
  fault what;
  std::uint32_t element_bytes;
  int line;
};

// The fields of `fault_tally::owner`, from the lowest bit: the view, the line and buffer, the grid.
inline constexpr int view_hash_bits = 16;
inline constexpr int line_hash_bits = 24;

__device__ __forceinline__ word owner_for(const volatile failure& f) {
  constexpr word mix = 0x9E3779B97F4A7C15ULL;
  const word place = reinterpret_cast<word>(f.file) * 31 + static_cast<word>(f.line) * 16 +
                     static_cast<word>(f.what) + (f.what == fault::axis ? f.detail >> axis_shift << 32 : 0);
  const word line = (place * mix + f.id) * mix >> (64 - line_hash_bits);
  const word view = (f.extent * mix + f.detail) * mix >> (64 - view_hash_bits);
  return word{1} << 63 | (this_thread::grid() << line_hash_bits | line) << view_hash_bits | view;
}

__device__ __forceinline__ void add_thread(fault_tally& tally, bool same_view, const volatile failure& f) {
  this_thread::increment(tally.threads);
  this_thread::raise(tally.least_index, ~(f.index + fault_tally::bias));
  this_thread::raise(tally.greatest_index, f.index + fault_tally::bias);
  const word rank = this_thread::rank();
  if (!same_view || rank >= 0xFFFFFFFFU) return;
  this_thread::raise(tally.lowest[0], ~rank << 32 | (f.index & 0xFFFFFFFFU));
  this_thread::raise(tally.lowest[1], ~rank << 32 | f.index >> 32);
}

/// Counts this thread's failure against its line. Returns the slot to write the message in, or -1 if there is
/// none to write, or `slots` if all are taken.
__device__ __forceinline__ int claim_slot(fault_tally* tallies, int slots, const volatile failure& f) {
  const word mine = owner_for(f);
  unsigned other_lines = 0;
  CUGUARD_NO_UNROLL
  for (int slot = 0; slot < slots; ++slot) {
    fault_tally& tally = tallies[slot];
    const word owner = this_thread::take(tally.owner, mine);
    if (owner == 0 || (owner ^ mine) >> view_hash_bits == 0) {
      add_thread(tally, owner == 0 || owner == mine, f);
      return owner == 0 ? slot : -1;
    }
    if ((owner ^ mine) >> (view_hash_bits + line_hash_bits) == 0 && ++other_lines == slots_per_grid) {
      this_thread::raise(tally.more_lines, word{1});
      return -1;
    }
  }
  return slots;
}

__device__ __forceinline__ void write_message(volatile fault_message& message, const volatile failure& f) {
  message.what = f.what;
  message.index = f.index;
  message.extent = f.extent;
  message.detail = f.detail;
  message.id = f.id;
  message.launch = (f.id & in_kernel_bits) == 0 ? static_cast<std::uint32_t>(f.provenance) : 0;
  message.line = f.line;
  message.element_bytes = f.element_bytes;
  message.in_shared_memory = this_thread::is_shared(address_in(f.detail));
  copy_text(message.file, f.file, '/');
  copy_text(message.type, f.type, '=');
  copy_text(message.function,
            reinterpret_cast<const char*>((f.id & in_kernel_bits) != 0 ? f.id & ~in_kernel_bits : 0), '\0');
  copy_text(message.extents, reinterpret_cast<const char*>((f.id & array_bit) != 0 ? f.provenance : 0), '<');
  message.grid = this_thread::grid();
  message.rank = this_thread::rank();
  message.shared_bytes = this_thread::dynamic_shared_bytes();
  message.grid_dim[0] = gridDim.x;
  message.grid_dim[1] = gridDim.y;
  message.grid_dim[2] = gridDim.z;
  message.block_dim[0] = blockDim.x;
  message.block_dim[1] = blockDim.y;
  message.block_dim[2] = blockDim.z;
}

[[maybe_unused]] static __device__ CUGUARD_COLD void send_fault(const volatile failure& f) {
  this_thread::begin_failing();
  file_link& link = this_files_link;
  mailbox* const box = static_cast<volatile fault_route&>(link.route).box;
  const int slots = box != nullptr ? int{mailbox_slots} : int{slots_per_grid};
  const int slot = claim_slot(box != nullptr ? link.route.tallies : link.spare_tallies, slots, f);
  if (slot < 0) return;  // A trap here could cut short the thread that writes the message.
  if (slot == slots) {
    this_thread::publish(box != nullptr ? box->overflowed : link.spare.overflowed, 1);
  } else {
    fault_message& message = box != nullptr ? box->messages[slot] : link.spare.messages[slot];
    write_message(message, f);
    this_thread::publish(box != nullptr ? box->seals[slot] : link.spare.seals[slot], seal_of(message));
  }
  if (link.route.traps) this_thread::trap();
}

/// Adds what follows from the type, which keeps that out of every access. The caller then ends the thread.
template <class T>
__device__ CUGUARD_COLD void fail(fault what, word index, word extent, word detail, record_id id,
                                  word provenance, const char* file, int line) {
  const failure f{index, extent, detail, id, provenance, file, signature<T>(), what, sizeof(T), line};
  send_fault(f);
}

/// The same, and it ends the thread. The caller then needs to keep none of its registers from this path. But
/// nvcc does not unroll a loop that calls it.
template <class T>
[[noreturn]] __device__ CUGUARD_COLD void fail_and_exit(fault what, word index, word extent, word detail,
                                                        record_id id, word provenance, const char* file,
                                                        int line) {
  fail<T>(what, index, extent, detail, id, provenance, file, line);
  this_thread::exit();
  __builtin_unreachable();
}

}  // namespace cuguard::detail
#endif

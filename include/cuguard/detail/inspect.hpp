// The checks of an access in a kernel: is it within bounds, is the memory still there, and was it written?
#pragma once

#include <cuguard/detail/origin.hpp>
#include <cuguard/detail/send_fault.hpp>
#include <cuguard/detail/shadow_kernel.hpp>
#include <cuguard/detail/thread.hpp>

namespace cuguard::detail {

/// The bytes that one byte of shadow stands for.
inline constexpr std::size_t word_bytes = sizeof poison;

inline std::size_t words_in(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

/// On the host: the bytes may be written in ways that the library cannot see.
void mark_exposed(record_id id, const volatile void* first, std::size_t bytes);

#if CUGUARD_CHECKS && CUGUARD_KERNELS
/// The words that an element at `address` touches.
template <class T>
struct words_of {
  __device__ __forceinline__ explicit words_of(std::uintptr_t address)
      : first(address / word_bytes),
        count(alignof(T) >= word_bytes || sizeof(T) <= alignof(T)
                  ? (sizeof(T) + word_bytes - 1) / word_bytes
                  : (address % word_bytes + sizeof(T) + word_bytes - 1) / word_bytes) {}

  std::uintptr_t first;
  std::size_t count;
};

/// What a kernel knows of a view's allocation.
class history {
 public:
  __device__ __forceinline__ explicit history(const view_header& view)
      : is_kept_(this_thread::relies_on_launch ? view.has_history : view.from.state != nullptr),
        state_(this_thread::read_state_if(is_kept_, view.from.state)),
        key_(key_of(view.from.id)) {}

  __device__ __forceinline__ bool is_kept() const { return is_kept_ != 0; }
  /// Whether it is alive and all written, so that an access needs only its bounds check.
  __device__ __forceinline__ bool is_settled() const { return (is_kept_ == 0) | (state_ == key_); }
  /// See `origin::state`.
  __device__ __forceinline__ std::uint32_t state() const { return is_kept_ != 0 ? state_ : key_; }

 private:
  std::uint32_t is_kept_;
  std::uint32_t state_;
  std::uint32_t key_;
};

/// For an element of memory that may be partly unwritten. A const one is about to be read, and this returns
/// whether it was written. Any other may be written, and is marked so.
template <class T>
__device__ __forceinline__ bool consult_shadow(std::uintptr_t shadow, std::uintptr_t address) {
  const words_of<T> words(address);
  if constexpr (std::is_const_v<T>) {
    // The data comes first: nearly always it is not the poison, and then the shadow need not be read.
    CUGUARD_NO_UNROLL
    for (std::size_t i = 0; i < words.count; ++i) {
      const std::uintptr_t w = words.first + i;
      if (this_thread::read_word(w * word_bytes) != poison || this_thread::read_byte(shadow + w) != 0)
        return true;
    }
    return false;
  } else {
    bool marked = true;
    for (std::size_t i = 0; i < words.count; ++i) marked &= this_thread::set_byte(shadow + words.first + i);
    return marked;
  }
}

/// What a report needs beside the index and the address. As one argument it keeps a loop small enough for
/// nvcc to compile it twice.
struct access_context {
  word extent;
  record_id id;
  word provenance;
  site at;
  std::uint32_t state;

  __device__ __forceinline__ fault judge(word index, fault unwritten) const {
    return index >= extent ? fault::index : state > key_of(id) ? fault::stale : unwritten;
  }
};

template <class T, fault Unwritten>
__device__ CUGUARD_COLD void fail_access(word index, std::uintptr_t start, access_context c) {
  fail<T>(c.judge(index, Unwritten), index, c.extent, start, c.id, c.provenance, c.at.file, c.at.line);
}

/// Comes before every access to element `index` of a run at `start`. `within` is what
/// `subscript::is_plainly_within` says.
///
/// Only the failure itself is out of line. A call that returns would compile in half the time, but would keep
/// its arguments in registers beside the kernel's own, and slow both kinds of access.
template <class T, fault Unwritten = fault::unwritten>
__device__ __forceinline__ void inspect(bool within, const view_header& view, std::uintptr_t start,
                                        word index, word extent, site at) {
  const history memory(view);
  if (__builtin_expect(memory.is_settled() && within, true)) return;
  const std::uint32_t key = key_of(view.from.id);
  // Where the compiler knows that neither holds, only the failure is left.
  if (memory.is_kept() || extent > subscript::most_plain) {
    const bool is_tracked = (index < extent) & (memory.state() < key);
    const bool passes = is_tracked ? consult_shadow<T>(view.from.shadow, start + index * sizeof(T))
                                   : (index < extent) & (memory.state() == key);
    if (__builtin_expect(passes, true)) return;
  }
  fail_access<std::remove_cv_t<T>, Unwritten>(index, start,
                                              {extent, view.from.id, view.provenance, at, memory.state()});
  this_thread::exit();
}

/// For element `index`, which is within bounds and at `address`, of memory that is not settled. This is out
/// of line, so that a loop that calls it stays small. nvcc then compiles the loop a second time without it.
template <class T>
__device__ CUGUARD_COLD void inspect_history(word index, std::uintptr_t address, std::uintptr_t shadow,
                                             access_context c) {
  if (c.state < key_of(c.id) && consult_shadow<T>(shadow, address)) return;
  fail_and_exit<std::remove_cv_t<T>>(c.judge(index, fault::unwritten), index, c.extent,
                                     address - index * sizeof(T), c.id, c.provenance, c.at.file, c.at.line);
}
#endif

}  // namespace cuguard::detail

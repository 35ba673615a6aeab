// The slow path of an access in a kernel: is it within bounds, is the memory still there, and was it written?
#pragma once

#include <cuguard/detail/origin.hpp>
#include <cuguard/detail/send_fault.hpp>
#include <cuguard/detail/thread.hpp>

namespace cuguard::detail {

/// What fresh memory holds: a NaN as a half, a bfloat16, a float or a double, and an unlikely integer.
inline constexpr std::uint32_t poison = 0xFFFAFFC5;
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

/// For an element within bounds. A const one is about to be read, and any other may be written.
template <class T, fault Unwritten>
__device__ __forceinline__ fault consult_history(const origin& from, std::uintptr_t address) {
  const std::uint32_t state = this_thread::read_state(from.state);
  if (state >= key_of(from.id)) return state == key_of(from.id) ? fault::none : fault::stale;

  const words_of<T> words(address);
  if constexpr (std::is_const_v<T>) {
    // The data comes first: nearly always it is not the poison, and then the shadow need not be read.
    CUGUARD_NO_UNROLL
    for (std::size_t i = 0; i < words.count; ++i) {
      const std::uintptr_t w = words.first + i;
      if (this_thread::read_word(w * word_bytes) != poison) return fault::none;
      if (this_thread::read_byte(from.shadow + w) != 0) return fault::none;
    }
    return Unwritten;
  } else {
    for (std::size_t i = 0; i < words.count; ++i) this_thread::set_byte(from.shadow + words.first + i);
    return fault::none;
  }
}

/// Comes before every access to element `index` of a run at `start`. `trusted` says that no more is needed.
///
/// Only the failure itself is out of line. A call that returns would compile faster, but would keep its
/// arguments in registers beside the kernel's own, and make untrusted accesses twice as slow.
template <class T, fault Unwritten = fault::unwritten>
__device__ __forceinline__ void inspect(bool trusted, const view_header& view, std::uintptr_t start,
                                        word index, word extent, site at) {
  if (__builtin_expect(this_thread::relies_on_launch && trusted, true)) return;
  const bool has_history = this_thread::relies_on_launch ? view.trusted == 0 : view.from.state != nullptr;
  fault what = index < extent ? fault::none : fault::index;
  if (what == fault::none && has_history)
    what = consult_history<T, Unwritten>(view.from, start + index * sizeof(T));
  if (__builtin_expect(what == fault::none, true)) return;
  fail<std::remove_cv_t<T>>(what, index, extent, start, view.from.id, view.provenance, at.file, at.line);
  this_thread::exit();
}

/// The history alone, of element `index` of `size`, which is within bounds and at `address`.
///
/// This is out of line, and takes the parts of the view's header, so that a loop that calls it stays small.
/// nvcc then compiles the loop a second time without the call, for views that are trusted.
template <class T>
__device__ CUGUARD_COLD void inspect_history(record_id id, std::uint32_t* state, std::uintptr_t shadow,
                                             word provenance, std::uintptr_t address, word index, word size,
                                             const char* file, int line) {
  if (state == nullptr) return;
  const fault what = consult_history<T, fault::unwritten>({id, state, shadow}, address);
  if (what == fault::none) return;
  fail<std::remove_cv_t<T>>(what, index, size, address - index * sizeof(T), id, provenance, file, line);
  this_thread::exit();
}
#endif

}  // namespace cuguard::detail

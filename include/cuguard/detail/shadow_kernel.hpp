// The kernel that looks after shadows. Each checked file holds a copy, which is compiled for the user's GPU
// and loaded with their kernels. One in the library would have to be compiled as the program runs.
#pragma once

#include <cuguard/detail/mailbox.hpp>

#include <cstddef>

namespace cuguard::detail {

/// What fresh memory holds: a NaN as a half, a bfloat16, a float or a double, and an unlikely integer.
inline constexpr std::uint32_t poison = 0xFFFAFFC5;

enum verdict : std::uint32_t { undecided, all_marked, some_unmarked };

/// Work on the words of an allocation from `begin` to `end`, and on their marks.
struct shadow_job {
  /// The marks that a thread takes at a time. A shadow's size and address are multiples of it.
  static constexpr std::size_t step = 16;
  static constexpr unsigned block_size = 128;

  enum kind_type {
    search,  // For a word that is not marked. The state is raised only if there is none.
    wipe,    // Poisons the words, and clears their marks. `begin` is 0.
  } kind = search;
  std::size_t begin = 0;
  std::size_t end = 0;
  unsigned char* marks = nullptr;  // May be null for a wipe.
  std::uint32_t* state = nullptr;  // May be null.
  std::uint32_t new_state = 0;

  // Of a wipe.
  std::uint32_t* words = nullptr;

  // Of a search. Of every `pitch` words, only the first `width` count.
  std::size_t width = 0;
  std::size_t pitch = 0;
  unsigned slot = 0;
  mailbox* box = nullptr;
};

#if CUGUARD_CHECKS && defined(__CUDACC__) && !defined(CUGUARD_EMULATOR)
__device__ __forceinline__ void wipe_words(const shadow_job& job, std::size_t thread, std::size_t threads) {
  if (thread == 0) atomicMax(job.state, job.new_state);
  CUGUARD_NO_UNROLL
  for (std::size_t i = thread; 4 * i < job.end; i += threads) {
    if (job.marks != nullptr) reinterpret_cast<std::uint32_t*>(job.marks)[i] = 0;
    if (4 * i + 4 <= job.end) {
      reinterpret_cast<uint4*>(job.words)[i] = {poison, poison, poison, poison};
    } else {
      CUGUARD_NO_UNROLL
      for (std::size_t w = 4 * i; w < job.end; ++w) job.words[w] = poison;
    }
  }
}

__device__ __forceinline__ bool is_share_marked(const shadow_job& job, std::size_t thread,
                                                std::size_t threads) {
  CUGUARD_NO_UNROLL
  for (std::size_t i = job.begin / job.step + thread; i * job.step < job.end; i += threads) {
    const uint4 marks = reinterpret_cast<const uint4*>(job.marks)[i];
    if ((marks.x & marks.y & marks.z & marks.w) == 0x01010101) continue;
    std::size_t column = i * job.step % job.pitch;
    CUGUARD_NO_UNROLL
    for (std::size_t w = i * job.step; w < (i + 1) * job.step; ++w) {
      if (job.begin <= w && w < job.end && column < job.width && job.marks[w] == 0) return false;
      if (++column == job.pitch) column = 0;
    }
  }
  return true;
}

static __global__ void cuguard_shadow_kernel(shadow_job job) {
  // For each search, the blocks that have finished. Those that found a clear mark also count in the top half.
  static unsigned tallies[search_slots];
  constexpr unsigned found_one = 1U << 16;

  const std::size_t thread = blockIdx.x * job.block_size + threadIdx.x;
  const std::size_t threads = gridDim.x * job.block_size;
  if (job.kind == shadow_job::wipe) return wipe_words(job, thread, threads);

  const bool is_needed = job.state == nullptr || *job.state < job.new_state;
  const unsigned mine =
      __syncthreads_and(is_needed && is_share_marked(job, thread, threads)) ? 1 : 1 + found_one;
  if (threadIdx.x != 0) return;
  const unsigned tally = atomicAdd(&tallies[job.slot], mine) + mine;
  if (tally % found_one != gridDim.x) return;

  tallies[job.slot] = 0;
  __threadfence_system();
  static_cast<volatile std::uint32_t&>(job.box->verdicts[job.slot]) =
      tally < found_one ? all_marked : some_unmarked;
  // A host that sees the new state must see the verdict, or it would take it for the work of `data()`.
  __threadfence_system();
  if (tally < found_one && job.state != nullptr) atomicMax(job.state, job.new_state);
}

/// With no job, this only loads the kernel.
static cudaError_t start_shadow_kernel(const shadow_job* job, unsigned blocks, cudaStream_t stream) {
  const auto* const kernel = reinterpret_cast<const void*>(&cuguard_shadow_kernel);
  cudaFuncAttributes attributes;
  void* arguments[] = {const_cast<shadow_job*>(job)};
  return job == nullptr ? cudaFuncGetAttributes(&attributes, kernel)
                        : cudaLaunchKernel(kernel, blocks, shadow_job::block_size, arguments, 0, stream);
}
#endif

}  // namespace cuguard::detail

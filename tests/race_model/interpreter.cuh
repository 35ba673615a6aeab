// Runs a program as one launch of a kernel with raw pointers.
#pragma once

#include <cuguard/cuguard.hpp>

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <stdexcept>

#include "program.hpp"

namespace race_model {

namespace cg = cooperative_groups;

/// One thread's part in a step. For a warp function the value is the mask.
struct instruction {
  action what;
  bool waits;
  place where;
  unsigned value;
};

// Both kinds of memory hold the cells that are words, a word for those that are bytes, and the flags.
constexpr unsigned word_of_bytes = most_cells;
constexpr unsigned first_flag = word_of_bytes + 1;
constexpr unsigned memory_words = first_flag + most_flags;

using flag_ref = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

__device__ inline void raise_flag(action kind, unsigned* flag) {
  switch (kind) {
    case action::volatile_flag: *static_cast<volatile unsigned*>(flag) = 1; break;
    case action::exchanged_flag: atomicExch(flag, 1U); break;
    case action::counter: atomicAdd(flag, 1U); break;
    case action::released_flag: flag_ref(*flag).store(1, cuda::memory_order_release); break;
    default: flag_ref(*flag).store(1, cuda::memory_order_relaxed);
  }
}

__device__ inline unsigned read_flag(action kind, unsigned* flag) {
  switch (kind) {
    case action::volatile_flag: return *static_cast<volatile unsigned*>(flag);
    case action::exchanged_flag:
    case action::counter: return atomicAdd(flag, 0U);
    default: return flag_ref(*flag).load(cuda::memory_order_acquire);
  }
}

/// Returns false for a load that sees another value than it must.
__device__ inline bool execute(const instruction& next, unsigned* memory) {
  if (is_flag(next.what)) {
    unsigned* const flag = memory + first_flag + next.where.index;
    if (!next.waits) raise_flag(next.what, flag);
    while (next.waits && read_flag(next.what, flag) < next.value) {
    }
    return true;
  }
  unsigned* const word = memory + next.where.index;
  unsigned char* const byte = reinterpret_cast<unsigned char*>(memory + word_of_bytes) + next.where.index;
  switch (next.what) {
    case action::load: return (next.where.is_byte ? *byte : *word) == next.value;
    case action::store:
      if (next.where.is_byte) {
        *byte = static_cast<unsigned char>(next.value);
      } else {
        *word = next.value;
      }
      break;
    case action::add: atomicAdd(word, next.value); break;
    case action::barrier: __syncthreads(); break;
    case action::grid_barrier: cg::this_grid().sync(); break;
    case action::tile_sync:
      next.value == 64 ? cg::tiled_partition<64>(cg::this_thread_block()).sync()
                       : cg::tiled_partition<128>(cg::this_thread_block()).sync();
      break;
    case action::warp_sync: __syncwarp(next.value); break;
    case action::shuffle:
      return __shfl_sync(next.value, threadIdx.x, static_cast<int>(threadIdx.x % lanes)) == threadIdx.x;
    case action::fence: __threadfence(); break;
    default: __threadfence_block();
  }
  return true;
}

__global__ void interpret(const instruction* code, const unsigned* starts, unsigned* global,
                          unsigned* wrong) {
  __shared__ unsigned shared[memory_words];
  for (unsigned i = threadIdx.x; i < memory_words; i += blockDim.x) shared[i] = 0;
  __syncthreads();

  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned i = starts[thread]; i < starts[thread + 1]; ++i) {
    if (!execute(code[i], code[i].where.is_shared ? shared : global)) ++wrong[thread];
  }
}

inline std::vector<std::vector<instruction>> code_by_thread(const program& p) {
  std::vector<std::vector<instruction>> code(p.thread_count());
  for (const step& s : p.steps) {
    unsigned value = s.value;
    if (s.what == action::warp_sync || s.what == action::shuffle) {
      for (const unsigned thread : s.threads) value |= 1U << p.lane_of(thread);
    }
    for (const unsigned thread : s.threads) code[thread].push_back({s.what, false, s.where, value});
    for (const unsigned thread : s.waiters) code[thread].push_back({s.what, true, s.where, value});
  }
  return code;
}

struct outcome {
  std::vector<cuguard::error> reports;
  bool has_right_values = false;
};

/// Warnings must be errors, or each line would be reported only once in all.
inline outcome run(const program& p) {
  std::vector<instruction> code;
  std::vector<unsigned> starts{0};
  for (const std::vector<instruction>& own : code_by_thread(p)) {
    code.insert(code.end(), own.begin(), own.end());
    starts.push_back(static_cast<unsigned>(code.size()));
  }
  const std::vector<unsigned> none_wrong(p.thread_count());
  const auto device_code = cuguard::to_device("code", code);
  const auto device_starts = cuguard::to_device("starts", starts);
  auto global = cuguard::to_device("global", std::vector<unsigned>(memory_words));
  auto wrong = cuguard::to_device("wrong", none_wrong);
  const void* pointers[] = {device_code.data(), device_starts.data(), global.data(), wrong.data()};
  void* arguments[std::size(pointers)];
  for (std::size_t i = 0; i < std::size(pointers); ++i) arguments[i] = static_cast<void*>(&pointers[i]);
  const cudaError_t status = cudaLaunchCooperativeKernel(interpret, p.blocks, p.block_size, arguments);
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));

  outcome result;
  for (bool is_drained = false; !is_drained;) {
    try {
      cuguard::synchronize();
      is_drained = true;
    } catch (const cuguard::error& e) {
      if (e.kind() == cuguard::errc::cuda) throw;  // That would come again and again.
      result.reports.push_back(e);
    }
  }
  result.has_right_values = cuguard::to_vector(wrong) == none_wrong;
  return result;
}

}  // namespace race_model

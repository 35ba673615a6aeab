// Looks for a period in a text: for each lag, a histogram of how its bytes differ from those that many words
// later. Each thread counts in bytes of shared memory that are its own, and so needs no atomics.
#pragma once

#include "api.hpp"
#include "programs.hpp"

namespace programs::histogram {

constexpr int threads = 128;
constexpr int words_per_thread = 32;
static_assert(words_per_thread * sizeof(unsigned) <= UINT8_MAX, "a counter could overflow");

/// One histogram for each block.
template <class Api>
__global__ void count(span<Api, unsigned> partial, span<Api, const unsigned> text, int words, int lag) {
  __shared__ std::uint8_t storage[bins * threads];
  auto&& counters = Api::checked(storage);
  const int t = threadIdx.x;
  const int slot = t % 32 * 4 + t / 32;  // The threads of a warp use different banks.

  for (int bin = 0; bin < bins; ++bin) counters[bin * threads + slot] = 0;
  for (int i = blockIdx.x * threads + t; i < words; i += gridDim.x * threads) {
    const unsigned difference = text[i] ^ text[i + lag];
    for (int shift = 2; shift < 32; shift += 8) ++counters[(difference >> shift) % bins * threads + slot];
  }
  __syncthreads();
  if (t >= bins) return;
  unsigned sum = 0;
  for (int k = 0; k < threads; ++k) sum += counters[t * threads + (4 * t + k) % threads];
  partial[blockIdx.x * bins + t] = sum;
}

/// Adds the blocks' histograms up into row `row` of the counts, with one block for each bin.
template <class Api>
__global__ void merge(span<Api, unsigned> counts, span<Api, const unsigned> partial, int blocks, int row) {
  __shared__ unsigned total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  unsigned sum = 0;
  for (int block = threadIdx.x; block < blocks; block += threads) sum += partial[block * bins + blockIdx.x];
  atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) counts[row * bins + blockIdx.x] = total;
}

template <class Api>
std::vector<unsigned> run(const problem& p) {
  const int blocks = p.words / (threads * words_per_thread);
  const auto text = Api::to_device("text", p.text);
  buffer<Api, unsigned> partial("partial", blocks * bins), counts("counts", p.lags * bins);

  for (int lag = 1; lag <= p.lags; ++lag) {
    Api::launch(count<Api>, blocks, threads, partial, text, p.words, lag);
    Api::launch(merge<Api>, bins, threads, counts, partial, blocks, lag - 1);
  }
  return Api::to_vector(counts);
}

}  // namespace programs::histogram

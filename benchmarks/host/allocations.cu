// Allocating and freeing. The parameter in a name is the size in bytes.
#include "../../examples/common/cuda_check.hpp"
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

#include <cstdint>

namespace {

/// `Cycle` allocates that many floats, frees them, and returns whether it got them.
template <bool (*Cycle)(std::size_t)>
struct allocation {
  explicit allocation(std::size_t bytes) : n(bytes / sizeof(float)) {}
  void operator()() { allocated = Cycle(n); }
  bool correct() const { return allocated; }

  std::size_t n;
  bool allocated = false;
};

bool raw_plain(std::size_t n) {
  void* memory = nullptr;
  CUDA_CHECK(cudaMalloc(&memory, n * sizeof(float)));
  CUDA_CHECK(cudaFree(memory));
  return memory != nullptr;
}

/// Makes the default pool keep its memory, as cuguard's does. Otherwise each wait would empty it.
cudaStream_t stream_with_warm_pool() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t threshold = UINT64_MAX;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  return blocking_stream().get();
}

bool raw_pooled(std::size_t n) {
  static cudaStream_t on = stream_with_warm_pool();
  void* memory = nullptr;
  CUDA_CHECK(cudaMallocAsync(&memory, n * sizeof(float), on));
  CUDA_CHECK(cudaFreeAsync(memory, on));
  return memory != nullptr;
}

bool guarded_plain(std::size_t n) { return cuguard::device_buffer<float>(n).size() == n; }

bool guarded_pooled(std::size_t n) { return cuguard::device_buffer<float>(n, blocking_stream()).size() == n; }

}  // namespace

void add_allocations() {
  constexpr std::size_t small = std::size_t{4} << 10, large = std::size_t{4} << 20;
  constexpr effort slow_calls{20, 31};
  for (const std::size_t bytes : {small, large}) {
    const std::string name = "allocate/" + std::to_string(bytes);
    add_trial<allocation<raw_plain>>(name + "/raw", slow_calls, bytes);
    add_trial<allocation<guarded_plain>>(name + "/cuguard", slow_calls, bytes);
  }
  const std::string name = "pooled/" + std::to_string(large);
  add_trial<allocation<raw_pooled>>(name + "/raw", short_calls, large);
  add_trial<allocation<guarded_pooled>>(name + "/cuguard", short_calls, large);
}

// The policy that runs Thrust's CUDA back end with the library's streams, pool and waits.
#pragma once

#include <cuguard/device_buffer.hpp>
#include <cuguard/stream.hpp>

#include <thrust/execution_policy.h>
#include <thrust/memory.h>
#include <thrust/pair.h>
#include <thrust/system/cuda/execution_policy.h>

#include <map>
#include <mutex>

#if THRUST_DEVICE_SYSTEM != THRUST_DEVICE_SYSTEM_CUDA && !defined(CUGUARD_EMULATOR)
#error "cuguard: Thrust's device system must be CUDA, since the others cannot reach device memory"
#endif

namespace cuguard::detail {
inline namespace CUGUARD_MODE {
namespace thrust_system {

/// Owns the scratch memory of running algorithms. Thrust copies policies freely, also in code compiled for
/// the device, so they can own nothing.
class temporaries {
 public:
  /// Never destroyed, since an algorithm may run in the destructor of a global.
  static temporaries& all() {
    static auto* const instance = new temporaries;
    return *instance;
  }

  void* add(std::size_t bytes, const stream_ref& on, site at) {
    allocation_request request{memory::pooled, "Thrust temporary", element_of<unsigned char>(), at, bytes};
    request.on = &on;
    request.use = purpose::temporary;
    allocation buffer(request);
    void* const first = buffer.data();
    const std::lock_guard lock(mutex_);
    live_.emplace(first, std::move(buffer));
    return first;
  }

  void remove(const void* memory) {
    std::unique_lock lock(mutex_);
    const auto freed_on_return = live_.extract(memory);
    lock.unlock();
  }

 private:
  std::mutex mutex_;
  std::multimap<const void*, allocation> live_;  // All empty buffers are at null.
};

/// Thrust finds the friends, and the two functions that follow the class, by argument-dependent lookup.
class policy : public thrust::cuda::execution_policy<policy> {
 public:
  policy() : policy({}, {}) {}
  policy(stream_ref on, site at) : on_(on), handle_(on.get()), at_(at) {}

  void* allocate(std::size_t bytes) const { return temporaries::all().add(bytes, on_, at_); }

 private:
  friend __host__ __device__ cudaStream_t get_stream(const policy& p) { return p.handle_; }

  friend __host__ __device__ cudaError_t synchronize_stream([[maybe_unused]] policy& p) {
    CUGUARD_ON_HOST(p.on_.synchronize(p.at_);)
    return cudaSuccess;
  }
  friend __host__ __device__ cudaError_t synchronize_stream_optional(policy& p) {
    return synchronize_stream(p);
  }

  stream_ref on_;
  cudaStream_t handle_;  // A `stream_ref` gives its own on the host only.
  site at_;
};

template <class T>
thrust::pair<T*, std::ptrdiff_t> get_temporary_buffer(policy& p, std::ptrdiff_t n) {
  return {static_cast<T*>(p.allocate(static_cast<std::size_t>(n) * sizeof(T))), n};
}

template <class Pointer>
void return_temporary_buffer(policy&, Pointer memory, std::ptrdiff_t) {
  temporaries::all().remove(thrust::raw_pointer_cast(memory));
}

/// The system of the library's iterators, from which a call without a policy gets one. On the emulator such a
/// call too throws the faults of its kernels at once.
#ifdef CUGUARD_EMULATOR
using tag = policy;
#else
using tag = thrust::device_system_tag;
#endif

}  // namespace thrust_system
}  // namespace CUGUARD_MODE
}  // namespace cuguard::detail

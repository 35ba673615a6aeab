// The kernels in which Thrust's algorithms run on the emulator.
//
// Thrust builds all its algorithms from the few in this folder, and finds those by argument-dependent lookup.
#pragma once

#include <thrust/detail/raw_reference_cast.h>
#include <thrust/detail/seq.h>
#include <thrust/system/cuda/detail/util.h>
#include <thrust/system_error.h>

#include <cuguard/emulator/thread.hpp>
#include <optional>

namespace cuguard::detail::emulator {

/// As the base that Thrust's public functions take, which hides its inner functions of the same names.
inline const thrust::execution_policy<std::remove_const_t<decltype(thrust::seq)>>& sequential() {
  return thrust::seq;
}

/// `IsWatched` keeps the linker from taking the kernel of a .cpp file for that of a .cu file.
template <class Body, bool IsWatched>
struct thrust_argument {
  Body body;
};

template <class Argument>
void thrust_algorithm(Argument argument) {
  argument.body();
}

template <class Policy, class Body, bool IsWatched = is_watched_file>
void queue_algorithm(Policy& policy, unsigned blocks, unsigned threads, const Body& body) {
  thrust_argument<Body, IsWatched> argument{body};
  const auto kernel = &thrust_algorithm<decltype(argument)>;
  register_kernel(kernel);
  void* arguments[] = {&argument};
  thrust::cuda_cub::throw_on_error(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, threads,
                                                    arguments, 0, thrust::cuda_cub::stream(policy)),
                                   "failed to launch");
}

/// Waits for the policy's stream, unless the policy is `par_nosync`.
template <class Policy>
void finish_algorithm(Policy& policy) {
  thrust::cuda_cub::throw_on_error(thrust::cuda_cub::synchronize_optional(policy), "failed to synchronize");
}

/// Calls `body(i)` for each `i` below `count`, each in a thread of its own, so that a race between two shows.
/// Within a kernel that is a plain loop, as on a card.
template <class Policy, class Body>
void run_in_parallel(Policy& policy, std::ptrdiff_t count, Body body) {
  constexpr std::ptrdiff_t threads = 256;
  if (in_kernel()) {
    for (std::ptrdiff_t i = 0; i < count; ++i) body(i);
  } else if (count > 0) {
    queue_algorithm(policy, static_cast<unsigned>((count - 1) / threads + 1), threads, [=]() mutable {
      const std::ptrdiff_t i = blockIdx.x * threads + threadIdx.x;
      if (i < count) body(i);
    });
    finish_algorithm(policy);
  }
}

/// Calls `body` in a kernel of one thread. A result is waited for under any policy.
template <class Policy, class Body>
auto run_alone(Policy& policy, Body body) -> decltype(body()) {
  if (in_kernel()) return body();
  if constexpr (std::is_void_v<decltype(body())>) {
    queue_algorithm(policy, 1, 1, body);
    finish_algorithm(policy);
  } else {
    std::optional<decltype(body())> result;
    queue_algorithm(policy, 1, 1, [body, &result]() mutable {
      auto value = body();
      allow_host_memory();
      result.emplace(value);
    });
    thrust::cuda_cub::throw_on_error(thrust::cuda_cub::synchronize(policy), "failed to synchronize");
    if (!result)
      thrust::cuda_cub::throw_on_error(cudaErrorLaunchFailure, "a failed check ended the algorithm");
    return *result;
  }
}

}  // namespace cuguard::detail::emulator

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Policy, class Input, class Size, class Function>
Input for_each_n(execution_policy<Policy>& policy, Input first, Size count, Function function) {
  cuguard::detail::emulator::run_in_parallel(policy, count, [=](std::ptrdiff_t i) mutable {
    static_cast<void>(function(thrust::raw_reference_cast(*(first + i))));
  });
  return first + count;
}

template <class Policy, class Input, class Function>
Input for_each(execution_policy<Policy>& policy, Input first, Input last, Function function) {
  return cuda_cub::for_each_n(policy, first, last - first, function);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END

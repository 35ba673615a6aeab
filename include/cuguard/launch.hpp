#pragma once

#include <cuguard/detail/parameter.hpp>
#include <cuguard/launch_config.hpp>

namespace cuguard {
namespace detail {

/// The entry points of one copy of the CUDA runtime.
struct runtime_calls {
  cudaError_t (*launch)(const void*, dim3, dim3, void**, std::size_t, cudaStream_t);
  cudaError_t (*launch_with_attributes)(const cudaLaunchConfig_t*, const void*, void**);
  cudaError_t (*get_attributes)(cudaFuncAttributes*, const void*);
  cudaError_t (*get_name)(const char**, const void*);
  cudaError_t (*count_resident_blocks)(int*, const void*, int, std::size_t);
  cudaError_t (*count_resident_clusters)(int*, const void*, const cudaLaunchConfig_t*);
  cudaError_t (*find_largest_cluster)(int*, const void*, const cudaLaunchConfig_t*);
  cudaError_t (*clear_error)();
};

/// A kernel, with the copy of the runtime that knows it.
struct kernel_ref {
  const void* address;
  const runtime_calls& runtime;
};

/// Asks the driver, which can say from version 545 on.
cudaError_t get_name_from_driver(const char** name, cudaFunction_t kernel);

static inline cudaError_t get_kernel_name(const char** name, const void* kernel) {
#if CUGUARD_CUDA_12_3 || defined(CUGUARD_EMULATOR)
  return ::cudaFuncGetName(name, kernel);
#else
  cudaFunction_t function = nullptr;
  const cudaError_t status = ::cudaGetFuncBySymbol(&function, kernel);
  return status == cudaSuccess ? get_name_from_driver(name, function) : status;
#endif
}

/// The runtime that the calling file is linked to. Static for the same reason as `launch`.
static inline const runtime_calls& callers_runtime() {
  static const runtime_calls calls{&::cudaLaunchKernel,
                                   &::cudaLaunchKernelExC,
                                   &::cudaFuncGetAttributes,
                                   &get_kernel_name,
                                   &::cudaOccupancyMaxActiveBlocksPerMultiprocessor,
                                   &::cudaOccupancyMaxActiveClusters,
                                   &::cudaOccupancyMaxPotentialClusterSize,
                                   &::cudaGetLastError};
  return calls;
}

/// A configuration with the line of the call: a function with a parameter pack can have no default argument.
struct located_config {
  located_config(const launch_config& given, source_line line = site::here()) : config(given), at(line) {}
  located_config(shape grid, shape block, count shared_bytes = 0, stream_ref on = {},
                 source_line line = site::here())
      : config(grid, block, shared_bytes, on, line), at(line) {}

  launch_config config;
  site at;
};

/// `values` is scratch space for one pointer per argument.
void launch_kernel(const kernel_ref& kernel, const located_config& how, const argument* arguments,
                   void** values, std::size_t count);

}  // namespace detail

inline namespace CUGUARD_MODE {

/// Queues `kernel` and does not wait. `how` is a `launch_config`, or `{grid, block, shared_bytes, stream}`.
///
/// The arguments convert to the kernel's own parameter types, and a raw pointer parameter also takes an
/// owner or a view. Throws `bad_launch`, what is wrong with an argument, or a fault that has already
/// arrived from an earlier kernel; then nothing was launched.
//
// Static, because each shared library may hold a private copy of the runtime that knows only its own kernels.
template <class... P>
static void launch(void (*kernel)(P...), const detail::located_config& how,
                   const detail::parameter<P>&... args) {
  (detail::expect_valid_parameter<P>(), ...);
#ifdef CUGUARD_EMULATOR
  detail::emulator::register_kernel(kernel);
#endif
  const detail::argument arguments[] = {detail::describe(args)..., {}};
  void* values[sizeof...(P) + 1];
  detail::launch_kernel({reinterpret_cast<const void*>(kernel), detail::callers_runtime()}, how, arguments,
                        values, sizeof...(P));
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard

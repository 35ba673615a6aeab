// The calls of CUDA's driver API that the runtime has no form of, or only a slower or newer one. They are
// found through the runtime, so that nothing has to link the driver. None creates a context, or touches the
// thread's last error.
#pragma once

#include <cuda.h>
#include <cuguard/detail/toolkit.hpp>

#include <atomic>

namespace cuguard::detail::driver {

/// Finds the form that the function had in CUDA 12.0.
inline cudaError_t find(const char* name, void** function) noexcept {
#if CUGUARD_CUDA_13
  return cudaGetDriverEntryPointByVersion(name, function, 12000, cudaEnableLegacyStream, nullptr);
#else
  return cudaGetDriverEntryPoint(name, function, cudaEnableLegacyStream, nullptr);
#endif
}

template <class Function>
class entry_point {
 public:
  constexpr explicit entry_point(const char* name) : name_(name) {}

  /// The two APIs number their errors alike.
  template <class... Arguments>
  cudaError_t operator()(Arguments... arguments) noexcept {
    void* function = function_.load(std::memory_order_relaxed);
    if (function == nullptr) {
      const cudaError_t status = find(name_, &function);
      if (status != cudaSuccess) return cudaGetLastError();
      if (function == nullptr) return cudaErrorNotSupported;
      function_.store(function, std::memory_order_relaxed);
    }
    return static_cast<cudaError_t>(reinterpret_cast<Function*>(function)(arguments...));
  }

 private:
  const char* name_;
  std::atomic<void*> function_{nullptr};
};

inline entry_point<decltype(cuCtxGetCurrent)> get_current_context{"cuCtxGetCurrent"};
inline entry_point<decltype(cuCtxSetCurrent)> set_current_context{"cuCtxSetCurrent"};
inline entry_point<decltype(cuCtxGetId)> get_context_id{"cuCtxGetId"};
inline entry_point<decltype(cuDevicePrimaryCtxGetState)> get_primary_state{"cuDevicePrimaryCtxGetState"};
inline entry_point<decltype(cuDevicePrimaryCtxRetain)> retain_primary{"cuDevicePrimaryCtxRetain"};
inline entry_point<decltype(cuDevicePrimaryCtxRelease)> release_primary{"cuDevicePrimaryCtxRelease"};
inline entry_point<decltype(cuPointerGetAttribute)> get_pointer_attribute{"cuPointerGetAttribute"};
inline entry_point<decltype(cuMemsetD16Async)> set_16_bits{"cuMemsetD16Async"};
inline entry_point<decltype(cuMemsetD32Async)> set_32_bits{"cuMemsetD32Async"};
inline entry_point<decltype(cuStreamIsCapturing)> is_capturing{"cuStreamIsCapturing"};
inline entry_point<decltype(cuDeviceTotalMem)> get_total_memory{"cuDeviceTotalMem"};
inline entry_point<decltype(cuLibraryLoadData)> load_library{"cuLibraryLoadData"};
inline entry_point<decltype(cuLibraryGetKernel)> get_kernel{"cuLibraryGetKernel"};
inline entry_point<decltype(cuKernelGetFunction)> get_function{"cuKernelGetFunction"};
inline entry_point<decltype(cuLaunchKernel)> launch{"cuLaunchKernel"};
inline entry_point<decltype(cuThreadExchangeStreamCaptureMode)> exchange_capture_mode{
    "cuThreadExchangeStreamCaptureMode"};

inline CUdeviceptr address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace cuguard::detail::driver

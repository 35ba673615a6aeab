// Calls of the driver API, which the tests do not link.
#pragma once

#include "support/expect.hpp"

#include <cuda.h>

namespace support {

template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUGUARD_CUDA_13
  cuguard::throw_on_error(
      cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault, nullptr));
#else
  cuguard::throw_on_error(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, nullptr));
#endif
  if (function == nullptr) throw std::runtime_error(std::string("the driver has no ") + name);
  return reinterpret_cast<Function*>(function);
}

}  // namespace support

#define DRIVER_CALL(name, ...) \
  cuguard::throw_on_error(     \
      static_cast<cudaError_t>(support::driver_function<decltype(name)>(#name)(__VA_ARGS__)))

namespace support {

inline CUcontext current_context() {
  CUcontext context = nullptr;
  DRIVER_CALL(cuCtxGetCurrent, &context);
  return context;
}

}  // namespace support

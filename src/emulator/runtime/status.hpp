#pragma once

#include <driver_types.h>

namespace cuguard::detail::emulator {

/// Ends a runtime call with an error. `runtime_call` catches it, so it never reaches the user.
struct failure {
  cudaError_t status;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw failure{otherwise};
}

/// What a pointer points to. Fails the call if it is null.
template <class T>
T& required(T* argument, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!argument) throw failure{otherwise};
  return *argument;
}

}  // namespace cuguard::detail::emulator

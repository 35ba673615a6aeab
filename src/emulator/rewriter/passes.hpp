// The rewrites from CUDA to C++. <cuguard/emulator/rewritten.hpp> defines what they refer to.
#pragma once

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// Spells a name of the emulator so that it means the same in any scope.
inline std::string qualified(std::string_view name) {
  return "::cuguard::detail::emulator::" + std::string(name);
}

/// Turns `k<<<config>>>(args)` into a plain call that is preceded by its configuration.
void rewrite_launches(source& code);

/// Gives each `__global__` function a prologue that queues a launch when the host calls it.
void rewrite_kernels(source& code);

/// Turns `__shared__` variables into statics, and `extern __shared__` arrays into references.
void rewrite_shared_variables(source& code);

}  // namespace cuguard::detail::emulator

// The rewrites from CUDA to C++. <cuguard/emulator/rewritten.hpp> defines what they refer to.
#pragma once

#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// Spells a name of the emulator so that it means the same in any scope.
inline std::string qualified(std::string_view name) {
  return "::cuguard::detail::emulator::" + std::string(name);
}

/// Ends a message about what could not be read. Only names tell a `<` that compares from one that opens.
inline constexpr const char* angle_advice =
    "; if a template argument has a '<' or '>' in it, put it in parentheses";

/// Runs the passes below, in their order. A watched file is one whose accesses are checked.
void rewrite(source& code, bool is_watched);

/// Whether a `<<<` starts at `index`.
bool opens_launch(const source& code, std::size_t index);

/// Rejects textures, surfaces, inline PTX and launches from device code.
void reject_unsupported(source& code);

/// Takes `__forceinline__` from the device functions that call themselves.
void allow_recursion(source& code);

/// Lets a `switch` in device code jump past the initialisation of a variable.
void rewrite_case_labels(source& code);

/// Makes plain C++ of what only nvcc takes in CUB's headers.
void rewrite_cub_headers(source& code);

/// Lets other threads run during each loop of device code that is not plainly a counted one.
void rewrite_loops(source& code);

/// Keeps the lanes of a warp in step across stores to `volatile` arrays in device code.
void rewrite_volatile_stores(source& code);

/// Gives each `__global__` function a prologue that queues a launch when the host calls it.
void rewrite_kernels(source& code);

/// Checks the subscripts of local, constant and `__device__` arrays in device code.
void rewrite_named_arrays(source& code);

/// Turns `__shared__` variables into statics, and `extern __shared__` arrays into references.
void rewrite_shared_variables(source& code, bool is_watched);

/// Registers `__device__`, `__constant__` and `__managed__` variables, and removes those qualifiers.
void register_device_variables(source& code, bool is_watched);

/// Turns `k<<<config>>>(args)` into a plain call that is preceded by its configuration. It moves `k` with the
/// edits made to it, so it comes last.
void rewrite_launches(source& code);

}  // namespace cuguard::detail::emulator

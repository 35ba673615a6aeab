// What every function of the runtime goes through.
#pragma once

#include <type_traits>

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {

/// What a runtime function asks of its surroundings.
enum class needs {
  /// Repeats the error that lost the context. Most do.
  context,
  /// Like `context`, but works inside a host function too.
  context_from_any_thread,
  /// Like `context`, but makes none current.
  any_context,
  /// Like `context`, and is one of the "potentially unsafe" calls that a stream capture may forbid.
  no_capture,
  /// Only describes the devices or the calling thread.
  nothing,
  /// Like `nothing`, and works on a machine with no device too.
  no_device,
};

cudaError_t guarded_call(const char* name, needs need, cudaError_t (*invoke)(void* body, machine&),
                         void* body) noexcept;

/// Runs the body of a runtime function under the lock, and keeps the thread's last error. The body takes the
/// machine, and either returns a status or returns nothing for success. Each function comes here just once.
template <class Body>
cudaError_t runtime_call(Body body, needs need = needs::context,
                         const char* name = __builtin_FUNCTION()) noexcept {
  const auto invoke = [](void* erased, machine& m) {
    Body& typed = *static_cast<Body*>(erased);
    if constexpr (std::is_void_v<decltype(typed(m))>) {
      typed(m);
      return cudaSuccess;
    } else {
      return typed(m);
    }
  };
  return guarded_call(name, need, invoke, &body);
}

/// The error that every call with a context now returns, if any. Asking is no runtime call.
cudaError_t lasting_error() noexcept;

}  // namespace cuguard::detail::emulator

// What every public call does on its way in and out.
#pragma once

#include "cuda/capture.hpp"
#include "cuda/context_state.hpp"
#include "report/info.hpp"

namespace cuguard::detail {

/// For a call that is no more than one call of the runtime.
inline void check_call(cudaError_t status, const call_site& call) {
  if (status != cudaSuccess) throw_status(status, call.name, call.at);
}

/// Runs `body`, and turns a failure of the runtime within it into an `error` about the user's call.
template <class Body>
decltype(auto) blaming(const call_site& call, Body body) {
  const calling_for library(emulator::author::library, call.at);
  try {
    return body();
  } catch (const runtime_failure& failed) {
    throw_status(failed.status, call.name, call.at);
  }
}

/// The same, and the library's own CUDA calls within it ruin no capture.
template <class Body>
decltype(auto) public_call(const call_site& call, Body body) {
  const relaxed_capture relaxed;
  return blaming(call, body);
}

/// The state of the current context. From now on faults there are noticed, however the program ends.
context_state& enter_context(site at);

/// Throws the oldest fault, if there is one. `status` is that of the call that has just been made, if any.
void throw_queued_fault(cudaError_t status, site at);

}  // namespace cuguard::detail

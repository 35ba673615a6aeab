#pragma once

#include <cuguard/cuguard.hpp>

namespace support {

/// What `body` queues on a stream, captured in the strictest mode.
class graph {
 public:
  template <class Body>
  graph(cuguard::stream_ref on, Body body) {
    cuguard::throw_on_error(cudaStreamBeginCapture(on.get(), cudaStreamCaptureModeGlobal));
    cudaGraph_t captured = nullptr;
    try {
      body();
    } catch (...) {
      cudaStreamEndCapture(on.get(), &captured);
      cudaGraphDestroy(captured);
      throw;
    }
    cuguard::throw_on_error(cudaStreamEndCapture(on.get(), &captured));
    cuguard::throw_on_error(cudaGraphInstantiate(&executable_, captured, 0));
    cuguard::throw_on_error(cudaGraphDestroy(captured));
  }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  ~graph() { cudaGraphExecDestroy(executable_); }

  void replay(cuguard::stream_ref on) const {
    cuguard::throw_on_error(cudaGraphLaunch(executable_, on.get()));
  }

 private:
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace support

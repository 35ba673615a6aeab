#pragma once

#include <cuguard/cuguard.hpp>

namespace support {

static __global__ void wait_for(const volatile int* flag) {
  for (int i = 0; i < 20'000 && *flag == 0; ++i) __nanosleep(100'000);
}

/// Holds a stream back while it lives, for some seconds at most.
class gate {
 public:
  gate() {
    *flag() = 0;
    cudaFuncAttributes loaded{};
    cuguard::throw_on_error(cudaFuncGetAttributes(&loaded, wait_for));
  }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() {
    *flag() = 1;
    cudaDeviceSynchronize();
  }

  void close(const cuguard::stream& s, int blocks = 1, int threads = 1) {
    cuguard::launch(wait_for, {blocks, threads, 0, s}, flag());
  }

  /// The same with a kernel that leaves no room for any other.
  void close_whole_device(const cuguard::stream& s) {
    int multiprocessors = 0;
    cuguard::throw_on_error(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
#ifdef CUGUARD_EMULATOR
    multiprocessors = 1;
#endif
    close(s, 2 * multiprocessors, 1024);
  }

 private:
  volatile int* flag() { return memory_.data(); }

  cuguard::host_buffer<int> memory_{1};
};

}  // namespace support

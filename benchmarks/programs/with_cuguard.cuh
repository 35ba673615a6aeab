// The `Api` of a ported program. Each member is cuguard's replacement for the same member of `raw_cuda`.
#pragma once

#include <cuguard/cuguard.hpp>

#include <utility>
#include <vector>

namespace programs {

struct with_cuguard {
  template <class T>
  using span = cuguard::device_span<T>;
  template <class T>
  using pointer = cuguard::device_ptr<T>;
  template <class T>
  using buffer = cuguard::device_buffer<T>;

  template <class T>
  static buffer<T> to_device(const char* name, const std::vector<T>& host) {
    return cuguard::to_device(name, host);
  }

  template <class T>
  static void download(std::vector<T>& host, const buffer<T>& device) {
    cuguard::download(host, device);
  }

  template <class T>
  static std::vector<T> to_vector(const buffer<T>& device, std::size_t first = 0) {
    return cuguard::to_vector(device.subspan(first));
  }

  template <class Kernel, class... Arguments>
  static void launch(Kernel kernel, dim3 grid, dim3 block, Arguments&&... arguments) {
    cuguard::launch(kernel, {grid, block}, std::forward<Arguments>(arguments)...);
  }

  static void synchronize() { cuguard::synchronize(); }

  template <class Array>
  __device__ static auto checked(Array& shared) {
    return cuguard::checked(shared);
  }
};

}  // namespace programs

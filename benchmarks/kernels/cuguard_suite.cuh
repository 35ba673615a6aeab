// What the two programs that use cuguard share.
#pragma once

#include "cuguard_views.cuh"
#include "suite.cuh"

#include <cuguard/cuguard.hpp>

namespace kernels {

struct cuguard_memory {
  template <class T>
  using buffer = cuguard::device_buffer<T>;

  template <class T>
  static buffer<T> upload(const host_array<T>& host) {
    buffer<T> device(host.size());
    cuguard::upload(device, {host.data(), host.size()});
    return device;
  }
  template <class T>
  static void zero(buffer<T>& device) {
    cuguard::fill(device, T{});
  }
  static void synchronize() { cuguard::synchronize(); }
};

template <class Views>
struct with_launch : variant<Views> {
  template <class Kernel, class... Buffers>
  static void launch(Kernel kernel, dim3 grid, dim3 block, int n, Buffers&... buffers) {
    cuguard::launch(kernel, {grid, block}, buffers..., n);
  }
};

constexpr int repetitions = 15;

}  // namespace kernels

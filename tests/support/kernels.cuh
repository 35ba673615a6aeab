// Small kernels that many tests share.
#pragma once

#include <cuguard/cuguard.hpp>

#include <string>

namespace support {

__device__ inline int global_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

template <class T>
__global__ void iota(cuguard::device_span<T> out) {
  const auto i = static_cast<std::size_t>(global_index());
  if (i < out.size()) out[i] = static_cast<T>(i);
}

template <class T>
__global__ void assign(cuguard::device_span<T> out, cuguard::device_span<const T> in) {
  const auto i = static_cast<std::size_t>(global_index());
  if (i < out.size()) out[i] = in[i];
}

constexpr int write_at_line = __LINE__ + 3;
template <class T>
__global__ void write_at(cuguard::device_span<T> out, long long index) {
  out[index] = T{1};
}

/// `kernels.cuh:12`, the line of the access in `write_at`.
inline std::string write_at_place() { return "kernels.cuh:" + std::to_string(write_at_line); }

/// Kernels load on first use, which may wait for the device and so hide what a test is about.
template <class... Kernels>
void preload(Kernels*... kernels) {
  cudaFuncAttributes attributes{};
  (cuguard::throw_on_error(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernels))), ...);
}

/// Keeps a stream of a GPU busy, so that work behind it is still pending. The emulator defers work anyway.
template <int Milliseconds = 50>
__global__ void dawdle() {
#ifndef CUGUARD_EMULATOR
  for (int i = 0; i < Milliseconds * 10; ++i) __nanosleep(100'000);
#endif
}

}  // namespace support

// Stands in for the toolkit's header, whose kernel for the emulated device is all bulk copies in PTX.
#pragma once
#pragma GCC system_header

#include <cub/config.cuh>
#include <cuda/std/tuple>

CUB_NAMESPACE_BEGIN

namespace detail {

template <class Inputs, class Output, class Operator>
__global__ void transform_kernel(Inputs inputs, Output output, std::ptrdiff_t count, Operator transform) {
  const std::ptrdiff_t i = std::ptrdiff_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count)
    output[i] = ::cuda::std::apply([&](auto... input) { return transform(input[i]...); }, inputs);
}

}  // namespace detail

struct DeviceTransform {
  template <class... Inputs, class Output, class Operator>
  static cudaError_t Transform(::cuda::std::tuple<Inputs...> inputs, Output output, std::ptrdiff_t count,
                               Operator transform, cudaStream_t stream = nullptr) {
    constexpr int threads = 256;
    if (count <= 0) return cudaSuccess;
    const auto blocks = static_cast<unsigned>((count - 1) / threads + 1);
    detail::transform_kernel<<<blocks, threads, 0, stream>>>(inputs, output, count, transform);
    return cudaPeekAtLastError();
  }

  template <class Input, class Output, class Operator>
  static cudaError_t Transform(Input input, Output output, std::ptrdiff_t count, Operator transform,
                               cudaStream_t stream = nullptr) {
    return Transform(::cuda::std::make_tuple(input), output, count, transform, stream);
  }

  template <class... Arguments>
  static cudaError_t Transform(void* scratch, std::size_t& scratch_bytes, Arguments... arguments) {
    if (scratch) return Transform(arguments...);
    scratch_bytes = 1;
    return cudaSuccess;
  }

  template <class... Arguments>
  static cudaError_t TransformStableArgumentAddresses(Arguments&&... arguments) {
    return Transform(arguments...);
  }
};

CUB_NAMESPACE_END

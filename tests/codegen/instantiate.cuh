// Makes nvcc compile the benchmark's kernels without the benchmark.
#pragma once

#include "../../benchmarks/kernels/cuguard_views.cuh"
#include "../../benchmarks/kernels/kernels.cuh"

#include <array>

namespace kernels {

template <class Kernel>
const void* address(Kernel* kernel) {
  return reinterpret_cast<const void*>(kernel);
}

template <class V>
struct instantiate {
  static std::array<const void*, 8> all() {
    return {address(&triad<V>), address(&triad4<V>),    address(&stencil<V>),    address(&reduce<V>),
            address(&spmv<V>),  address(&histogram<V>), address(&naive_gemm<V>), address(&tiled_gemm<V>)};
  }
};

}  // namespace kernels

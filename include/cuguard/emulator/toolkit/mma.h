// The names of the warp matrix functions, so that a program which has them builds. Calling one stops it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuguard/emulator/missing_routine.hpp>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace nvcuda::wmma

namespace cuguard::detail::emulator {

template <class T>
struct fragment_storage {
  using type = T;
};
template <>
struct fragment_storage<nvcuda::wmma::precision::tf32> {
  using type = float;
};
template <>
struct fragment_storage<nvcuda::wmma::experimental::precision::u4> : fragment_storage<unsigned> {};
template <>
struct fragment_storage<nvcuda::wmma::experimental::precision::s4> : fragment_storage<int> {};
template <>
struct fragment_storage<nvcuda::wmma::experimental::precision::b1> : fragment_storage<unsigned> {};

}  // namespace cuguard::detail::emulator

namespace nvcuda::wmma {

/// CUDA leaves open which elements a lane holds. Here each has an equal share of an M by N tile.
template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  using element_type = T;
  using storage_element_type = typename cuguard::detail::emulator::fragment_storage<T>::type;
  static constexpr int num_elements = M * N / 32;
  static constexpr int num_storage_elements = num_elements;

  storage_element_type x[num_storage_elements];
};

#define CUGUARD_TENSOR_FUNCTION(name)                                                          \
  template <class... Arguments>                                                                \
  void name(Arguments&&...) noexcept {                                                         \
    cuguard::detail::emulator::stop_at_missing_routine("tensor cores, mma.h", "wmma::" #name); \
  }

CUGUARD_TENSOR_FUNCTION(bmma_sync)
CUGUARD_TENSOR_FUNCTION(fill_fragment)
CUGUARD_TENSOR_FUNCTION(load_matrix_sync)
CUGUARD_TENSOR_FUNCTION(mma_sync)
CUGUARD_TENSOR_FUNCTION(store_matrix_sync)

#undef CUGUARD_TENSOR_FUNCTION

[[noreturn]] inline float __float_to_tf32(float) noexcept {
  cuguard::detail::emulator::stop_at_missing_routine("tensor cores, mma.h", "wmma::__float_to_tf32");
}

}  // namespace nvcuda::wmma

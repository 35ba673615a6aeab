// How each kernel is launched and verified. `describe` calls its visitor with the kernel, the grid, the
// block, the kernel's last argument and its input arrays.
#pragma once

#include "kernels.cuh"
#include "reference.hpp"

namespace kernels {

template <class T, int Size, bool Accumulates = false>
struct writes {
  using element = T;
  static constexpr int output_size = Size;
  /// Whether the output must start as zeros.
  static constexpr bool accumulates = Accumulates;
};

struct triad_workload : writes<float, elements> {
  static constexpr const char* name = "triad";
  static bool verify(const float* result) { return is_triad(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&triad<V>, dim3(elements / block_size), dim3(block_size), elements, in.first, in.second);
  }
};

struct triad4_workload : writes<float, elements> {
  static constexpr const char* name = "triad4";
  static bool verify(const float* result) { return is_triad(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&triad4<V>, dim3(elements / block_size / 4), dim3(block_size), elements, in.first, in.second);
  }
};

struct stencil_workload : writes<float, elements> {
  static constexpr const char* name = "stencil";
  static bool verify(const float* result) { return is_stencil(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&stencil<V>, dim3(stencil_side / 32, stencil_side / 8), dim3(32, 8), stencil_side, in.first);
  }
};

struct reduce_workload : writes<float, reduce_blocks> {
  static constexpr const char* name = "reduce";
  static bool verify(const float* result) { return is_reduction(result, block_size); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&reduce<V>, dim3(reduce_blocks), dim3(block_size), elements, in.first);
  }
};

struct spmv_workload : writes<float, sparse_rows> {
  static constexpr const char* name = "spmv";
  static bool verify(const float* result) { return is_sparse_product(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&spmv<V>, dim3(sparse_rows / block_size), dim3(block_size), sparse_rows, in.row_starts, in.columns,
          in.first, in.dense_vector);
  }
};

struct histogram_workload : writes<int, bins, true> {
  static constexpr const char* name = "histogram";
  static bool verify(const int* result) { return is_histogram(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&histogram<V>, dim3(elements / block_size), dim3(block_size), elements, in.keys);
  }
};

struct naive_gemm_workload : writes<float, matrix_side * matrix_side> {
  static constexpr const char* name = "naive_gemm";
  static bool verify(const float* result) { return is_matrix_product(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    visit(&naive_gemm<V>, dim3(matrix_side / 32, matrix_side / 8), dim3(32, 8), matrix_side, in.left_matrix,
          in.right_matrix);
  }
};

struct tiled_gemm_workload : writes<float, matrix_side * matrix_side> {
  static constexpr const char* name = "tiled_gemm";
  static bool verify(const float* result) { return is_matrix_product(result); }

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    constexpr int tiles = matrix_side / tile_size;
    visit(&tiled_gemm<V>, dim3(tiles, tiles), dim3(tile_size, tile_size), matrix_side, in.left_matrix,
          in.right_matrix);
  }
};

/// Calls `visit` with one of each workload.
template <class Visitor>
void for_each_workload(Visitor visit) {
  visit(triad_workload{});
  visit(triad4_workload{});
  visit(stencil_workload{});
  visit(reduce_workload{});
  visit(spmv_workload{});
  visit(histogram_workload{});
  visit(naive_gemm_workload{});
  visit(tiled_gemm_workload{});
}

}  // namespace kernels

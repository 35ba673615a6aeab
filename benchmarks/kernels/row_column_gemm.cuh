// The naive product as the porting guide would have it: a row and a column are each checked once, and the
// compiler can then see that the loop stays within them. Its raw twin is `naive_gemm`.
#pragma once

#include "workloads.cuh"

#include <cuguard/cuguard.hpp>

namespace kernels {

template <class V>
__global__ void row_column_gemm(array<V, float> c, array<V, const float> a, array<V, const float> b, int n) {
  const int x = global_x();
  const int y = global_y();
  const auto row = cuguard::reshape(a, n, n).row(y);
  const auto column = cuguard::reshape(b, n, n).column(x);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += row[k] * column[k];
  c[y * n + x] = sum;
}

struct row_column_gemm_workload : naive_gemm_workload {
  static constexpr const char* name = "row_column_gemm";

  template <class V, class Inputs, class Visitor>
  static void describe(const Inputs& in, Visitor visit) {
    naive_gemm_workload::describe<V>(
        in, [&](auto /*kernel*/, const auto&... launch) { visit(&row_column_gemm<V>, launch...); });
  }
};

}  // namespace kernels

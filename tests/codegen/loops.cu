// Products whose inner loops must lose their checks.
#include <cuguard/device_mdspan.hpp>

using cuguard::device_span;
using matrix = cuguard::device_mdspan<const float, 2>;

__global__ void product_of_reshaped(float* c, device_span<const float> a, device_span<const float> b, int n) {
  const auto row = reshape(a, n, n).row(threadIdx.y);
  const auto column = reshape(b, n, n).column(threadIdx.x);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += row[k] * column[k];
  *c = sum;
}

__global__ void product_of_matrices(float* c, matrix a, matrix b) {
  const auto row = a.row(threadIdx.y);
  const auto column = b.column(threadIdx.x);
  if (row.size() != column.size()) return;
  float sum = 0;
  for (int k = 0; k < static_cast<int>(row.size()); ++k) sum += row[k] * column[k];
  *c = sum;
}

__global__ void product_of_strided(float* c, device_span<const float> a, device_span<const float> b, int n) {
  const auto row = strided(a, threadIdx.y * n, n, 1);
  const auto column = strided(b, threadIdx.x, n, n);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += row[k] * column[k];
  *c = sum;
}

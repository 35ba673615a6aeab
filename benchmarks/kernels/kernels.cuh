// The one source of each kernel. A `Views` policy says what its arrays and shared tiles are.
#pragma once

namespace kernels {

struct raw_views {
  template <class T>
  using array = T*;

  template <class Array>
  __device__ static Array& tile(Array& storage) {
    return storage;
  }
  template <class Tile>
  __device__ static float& at(Tile& tile, int y, int x) {
    return tile[y][x];
  }
};

struct restrict_views : raw_views {
  template <class T>
  using array = T* __restrict__;
};

template <class Views, class T>
using array = typename Views::template array<T>;

constexpr int block_size = 256;
constexpr int tile_size = 32;

__device__ inline int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <class V>
__global__ void triad(array<V, float> a, array<V, const float> b, array<V, const float> c, int n) {
  const int i = global_x();
  if (i < n) a[i] = b[i] + 3.0f * c[i];
}

/// Four elements a thread, whose loads can overlap only if the arrays are known not to.
template <class V>
__global__ void triad4(array<V, float> a, array<V, const float> b, array<V, const float> c, int n) {
  int i = blockIdx.x * blockDim.x * 4 + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k, i += blockDim.x) {
    if (i < n) a[i] = b[i] + 3.0f * c[i];
  }
}

/// Five points, over the interior of an `n` by `n` grid.
template <class V>
__global__ void stencil(array<V, float> out, array<V, const float> in, int n) {
  const int x = global_x();
  const int y = global_y();
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

/// One sum for each block of `block_size` threads.
template <class V>
__global__ void reduce(array<V, float> sums, array<V, const float> in, int n) {
  __shared__ float storage[block_size];
  auto&& partial = V::tile(storage);
  const int t = threadIdx.x;

  float sum = 0;
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  partial[t] = sum;
  __syncthreads();
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

/// Compressed sparse rows, with one thread for each.
template <class V>
__global__ void spmv(array<V, float> y, array<V, const int> row_starts, array<V, const int> columns,
                     array<V, const float> values, array<V, const float> x, int rows) {
  const int row = global_x();
  if (row >= rows) return;
  float sum = 0;
  for (int k = row_starts[row], end = row_starts[row + 1]; k < end; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

template <class V>
__global__ void histogram(array<V, int> counts, array<V, const int> keys, int n) {
  const int i = global_x();
  if (i < n) atomicAdd(&counts[keys[i]], 1);
}

/// The grid covers the `n` by `n` result exactly.
template <class V>
__global__ void naive_gemm(array<V, float> c, array<V, const float> a, array<V, const float> b, int n) {
  const int x = global_x();
  const int y = global_y();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

/// The same, with one block for each tile.
template <class V>
__global__ void tiled_gemm(array<V, float> c, array<V, const float> a, array<V, const float> b, int n) {
  __shared__ float a_storage[tile_size][tile_size];
  __shared__ float b_storage[tile_size][tile_size];
  auto&& a_tile = V::tile(a_storage);
  auto&& b_tile = V::tile(b_storage);
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int x = blockIdx.x * tile_size + tx;
  const int y = blockIdx.y * tile_size + ty;

  float sum = 0;
  for (int start = 0; start < n; start += tile_size) {
    V::at(a_tile, ty, tx) = a[y * n + start + tx];
    V::at(b_tile, ty, tx) = b[(start + ty) * n + x];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile_size; ++k) sum += V::at(a_tile, ty, k) * V::at(b_tile, k, tx);
    __syncthreads();
  }
  c[y * n + x] = sum;
}

}  // namespace kernels

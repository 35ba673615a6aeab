// LU factorisation in place, by tiles in shared memory. Each step factors the tile at (`start`, `start`),
// solves the tiles to its right and below it, and subtracts their products from the rest.
#pragma once

#include "api.hpp"
#include "programs.hpp"

namespace programs::factorisation {

constexpr int side = 16;  // Of a tile.

/// One block, with a thread for each row of the tile.
template <class Api>
__global__ void factor_corner(span<Api, float> matrix, span<Api, float> pivots, int n, int start) {
  __shared__ float storage[side][side];
  auto&& tile = Api::checked(storage);
  const int t = threadIdx.x, corner = start * n + start;

  for (int y = 0; y < side; ++y) tile[y][t] = matrix[corner + y * n + t];
  __syncthreads();
  for (int k = 0; k < side - 1; ++k) {
    if (t > k) {
      const float factor = tile[t][k] / tile[k][k];
      tile[t][k] = factor;
      for (int x = k + 1; x < side; ++x) tile[t][x] = fmaf(-factor, tile[k][x], tile[t][x]);
    }
    __syncthreads();
  }
  for (int y = 0; y < side; ++y) matrix[corner + y * n + t] = tile[y][t];
  pivots[start + t] = tile[t][t];
}

/// A block of `side` threads for each tile: row 0 of the grid is to the right of the corner, row 1 below it.
template <class Api>
__global__ void solve_edges(span<Api, float> matrix, int n, int start) {
  __shared__ float factor_storage[side][side], tile_storage[side][side];
  auto&& factors = Api::checked(factor_storage);
  auto&& tile = Api::checked(tile_storage);
  const bool below = blockIdx.y == 1;
  const int t = threadIdx.x, corner = start * n + start;
  const int own = corner + (blockIdx.x + 1) * side * (below ? n : 1);

  for (int y = 0; y < side; ++y) {
    factors[y][t] = matrix[corner + y * n + t];
    tile[y][t] = matrix[own + y * n + t];
  }
  __syncthreads();
  if (below) {
    for (int x = 0; x < side; ++x) {
      for (int k = 0; k < x; ++k) tile[t][x] = fmaf(-tile[t][k], factors[k][x], tile[t][x]);
      tile[t][x] /= factors[x][x];
    }
  } else {
    for (int y = 1; y < side; ++y) {
      for (int k = 0; k < y; ++k) tile[y][t] = fmaf(-factors[y][k], tile[k][t], tile[y][t]);
    }
  }
  __syncthreads();
  for (int y = 0; y < side; ++y) matrix[own + y * n + t] = tile[y][t];
}

/// A thread for each element beyond the edges.
template <class Api>
__global__ void update_rest(span<Api, float> matrix, int n, int start) {
  __shared__ float lower_storage[side][side], upper_storage[side][side];
  auto&& lower = Api::checked(lower_storage);
  auto&& upper = Api::checked(upper_storage);
  const int tx = threadIdx.x, x = start + (blockIdx.x + 1) * side + tx;
  const int ty = threadIdx.y, y = start + (blockIdx.y + 1) * side + ty;

  lower[ty][tx] = matrix[y * n + start + tx];
  upper[ty][tx] = matrix[(start + ty) * n + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < side; ++k) sum = fmaf(lower[ty][k], upper[k][tx], sum);
  matrix[y * n + x] -= sum;
}

template <class Api>
std::vector<float> run(const problem& p) {
  auto matrix = Api::to_device("matrix", p.matrix);
  buffer<Api, float> pivots("pivots", p.n);

  for (int start = 0; start < p.n; start += side) {
    Api::launch(factor_corner<Api>, 1, side, matrix, pivots, p.n, start);
    const int tiles = (p.n - start) / side - 1;
    if (tiles == 0) break;
    Api::launch(solve_edges<Api>, dim3(tiles, 2), side, matrix, p.n, start);
    Api::launch(update_rest<Api>, dim3(tiles, tiles), dim3(side, side), matrix, p.n, start);
  }
  return Api::to_vector(pivots);
}

}  // namespace programs::factorisation

// Aligns two sequences by dynamic programming. A score needs those above it and to its left, so the matrix is
// filled in tiles, with one small launch for each anti-diagonal of tiles.
#pragma once

#include "api.hpp"
#include "programs.hpp"

namespace programs::wavefront {

constexpr int side = 16;  // Of a tile.
constexpr int gap_cost = 3;

/// Row 0 and column 0 of the scores, where one sequence is aligned with nothing.
template <class Api>
__global__ void write_borders(span<Api, int> scores, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width) return;
  scores[i] = -gap_cost * i;
  scores[i * width] = -gap_cost * i;
}

/// A block of `side` threads for each tile whose row and column add up to `diagonal`, from `first_row` down.
template <class Api>
__global__ void score_tiles(span<Api, int> scores, span<Api, const int> first, span<Api, const int> second,
                            span<Api, const int> rewards, int width, int diagonal, int first_row) {
  __shared__ int tile_storage[side + 1][side + 1];  // With the row above and the column to the left.
  __shared__ int reward_storage[side][side];
  auto&& tile = Api::checked(tile_storage);
  auto&& reward = Api::checked(reward_storage);
  const int t = threadIdx.x;
  const int top = (first_row + blockIdx.x) * side, left = diagonal * side - top;
  const int corner = top * width + left;

  if (t == 0) tile[0][0] = scores[corner];
  tile[0][t + 1] = scores[corner + t + 1];
  tile[t + 1][0] = scores[corner + (t + 1) * width];
  const int letter = second[left + t];
  for (int y = 0; y < side; ++y) reward[y][t] = rewards[first[top + y] * letters + letter];
  __syncthreads();

  // The same wavefront within the tile: each thread has a column, and starts a step after its neighbour.
  for (int step = 0; step < 2 * side - 1; ++step) {
    const int y = step - t;
    if (y >= 0 && y < side)
      tile[y + 1][t + 1] = max(tile[y][t] + reward[y][t], max(tile[y][t + 1], tile[y + 1][t]) - gap_cost);
    __syncthreads();
  }
  for (int y = 1; y <= side; ++y) scores[corner + y * width + t + 1] = tile[y][t + 1];
}

template <class Api>
std::vector<int> run(const problem& p) {
  const int width = p.length + 1, tiles = p.length / side;
  const auto first = Api::to_device("first", p.first);
  const auto second = Api::to_device("second", p.second);
  const auto rewards = Api::to_device("rewards", p.rewards);
  buffer<Api, int> scores("scores", width * width);

  Api::launch(write_borders<Api>, (width + 255) / 256, 256, scores, width);
  for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal) {
    const int first_row = std::max(0, diagonal - tiles + 1), last_row = std::min(diagonal, tiles - 1);
    Api::launch(score_tiles<Api>, last_row - first_row + 1, side, scores, first, second, rewards, width,
                diagonal, first_row);
  }
  return Api::to_vector(scores, p.length * width);
}

}  // namespace programs::wavefront

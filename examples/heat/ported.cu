// The heat solver with cuguard. Compare with raw.cu.
#include "heat.hpp"

#include <cuguard/cuguard.hpp>

#include <utility>

namespace heat {
namespace {

constexpr int side = 16;          // Of a block.
constexpr int padded = side + 2;  // Of its tile, with the halo.

__constant__ float weights[3][3];

__global__ void diffuse(cuguard::device_mdspan<float, 2> next, cuguard::device_mdspan<const float, 2> now,
                        int rows, int cols) {
  __shared__ float tile_storage[padded][padded];
  const auto tile = cuguard::checked(tile_storage);
  const auto weight = cuguard::checked(weights);
  const int tx = static_cast<int>(threadIdx.x), left = static_cast<int>(blockIdx.x) * side;
  const int ty = static_cast<int>(threadIdx.y), top = static_cast<int>(blockIdx.y) * side;

  // Beyond an edge the halo repeats the edge, so that no heat crosses it.
  for (int i = ty * side + tx; i < padded * padded; i += side * side) {
    const int y = min(max(top + i / padded - 1, 0), rows - 1);
    const int x = min(max(left + i % padded - 1, 0), cols - 1);
    tile(i / padded, i % padded) = now(y, x);
  }
  __syncthreads();
  if (top + ty >= rows || left + tx >= cols) return;

  float sum = 0;
  for (int dy = 0; dy < 3; ++dy) {
    for (int dx = 0; dx < 3; ++dx) sum = fmaf(weight(dy, dx), tile(ty + dy, tx + dx), sum);
  }
  next(top + ty, left + tx) = sum;
}

}  // namespace

std::vector<float> run_cuguard(const problem& p) {
  cuguard::pitched_buffer<float> now("even steps", p.rows, p.cols), next("odd steps", p.rows, p.cols);
  cuguard::upload(now, p.initial);
  cuguard::upload(cuguard::symbol(weights), p.weights);

  for (int step = 0; step < p.steps; ++step) {
    cuguard::launch(diffuse, cuguard::cover({p.cols, p.rows}, {side, side}), next, now, p.rows, p.cols);
    std::swap(now, next);
  }
  return cuguard::to_vector(now);
}

}  // namespace heat

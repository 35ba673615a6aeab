// The heat solver in plain CUDA. Compare with ported.cu.
#include "../common/cuda_check.hpp"
#include "heat.hpp"

#include <utility>

namespace heat {
namespace {

constexpr int side = 16;          // Of a block.
constexpr int padded = side + 2;  // Of its tile, with the halo.

__constant__ float weights[3][3];

__global__ void diffuse(float* next, std::size_t next_pitch, const float* now, std::size_t now_pitch,
                        int rows, int cols) {
  __shared__ float tile[padded][padded];
  const int tx = static_cast<int>(threadIdx.x), left = static_cast<int>(blockIdx.x) * side;
  const int ty = static_cast<int>(threadIdx.y), top = static_cast<int>(blockIdx.y) * side;

  // Beyond an edge the halo repeats the edge, so that no heat crosses it.
  for (int i = ty * side + tx; i < padded * padded; i += side * side) {
    const int y = min(max(top + i / padded - 1, 0), rows - 1);
    const int x = min(max(left + i % padded - 1, 0), cols - 1);
    tile[i / padded][i % padded] =
        reinterpret_cast<const float*>(reinterpret_cast<const char*>(now) + y * now_pitch)[x];
  }
  __syncthreads();
  if (top + ty >= rows || left + tx >= cols) return;

  float sum = 0;
  for (int dy = 0; dy < 3; ++dy) {
    for (int dx = 0; dx < 3; ++dx) sum = fmaf(weights[dy][dx], tile[ty + dy][tx + dx], sum);
  }
  reinterpret_cast<float*>(reinterpret_cast<char*>(next) + (top + ty) * next_pitch)[left + tx] = sum;
}

}  // namespace

std::vector<float> run_raw(const problem& p) {
  const std::size_t row_bytes = p.cols * sizeof(float);
  float *now = nullptr, *next = nullptr;
  std::size_t now_pitch = 0, next_pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&now, &now_pitch, row_bytes, p.rows));
  CUDA_CHECK(cudaMallocPitch(&next, &next_pitch, row_bytes, p.rows));
  CUDA_CHECK(
      cudaMemcpy2D(now, now_pitch, p.initial.data(), row_bytes, row_bytes, p.rows, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpyToSymbol(weights, p.weights.data(), sizeof(weights)));

  const dim3 grid((p.cols + side - 1) / side, (p.rows + side - 1) / side), block(side, side);
  for (int step = 0; step < p.steps; ++step) {
    diffuse<<<grid, block>>>(next, next_pitch, now, now_pitch, p.rows, p.cols);
    CUDA_CHECK(cudaGetLastError());
    std::swap(now, next);
    std::swap(now_pitch, next_pitch);
  }

  std::vector<float> result(p.initial.size());
  CUDA_CHECK(
      cudaMemcpy2D(result.data(), row_bytes, now, now_pitch, row_bytes, p.rows, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(next));
  CUDA_CHECK(cudaFree(now));
  return result;
}

}  // namespace heat

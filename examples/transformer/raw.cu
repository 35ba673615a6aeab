// The transformer block in plain CUDA. Compare with ported.cu.
#include "../common/cuda_check.hpp"
#include "transformer.hpp"

#include <utility>

namespace transformer {
namespace {

constexpr int warp = 32;

__device__ int thread_x() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ int thread_y() { return static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y); }

__device__ float warp_sum(float v) {
  for (int lanes = warp / 2; lanes > 0; lanes /= 2) v += __shfl_xor_sync(~0u, v, lanes);
  return v;
}

__device__ float warp_max(float v) {
  for (int lanes = warp / 2; lanes > 0; lanes /= 2) v = fmaxf(v, __shfl_xor_sync(~0u, v, lanes));
  return v;
}

// One warp for each row.
__global__ void layer_norm(float* __restrict__ out, const float* __restrict__ in,
                           const float* __restrict__ gain, const float* __restrict__ shift, int rows,
                           int cols) {
  const int row = thread_x() / warp, lane = thread_x() % warp;
  if (row >= rows) return;
  const float* x = in + row * cols;
  float* y = out + row * cols;

  float sum = 0;
  for (int i = lane; i < cols; i += warp) sum += x[i];
  const float mean = warp_sum(sum) / static_cast<float>(cols);
  float squares = 0;
  for (int i = lane; i < cols; i += warp) squares = fmaf(x[i] - mean, x[i] - mean, squares);
  const float scale = rsqrtf(warp_sum(squares) / static_cast<float>(cols) + 1e-5f);
  for (int i = lane; i < cols; i += warp) y[i] = fmaf((x[i] - mean) * scale, gain[i], shift[i]);
}

// out = a * transpose(b) + bias, where the bias may be null. One thread for each result.
__global__ void matmul(float* __restrict__ out, const float* __restrict__ a, const float* __restrict__ b,
                       const float* __restrict__ bias, int rows, int cols, int depth) {
  const int row = thread_y(), col = thread_x();
  if (row >= rows || col >= cols) return;
  const float4* a_row = reinterpret_cast<const float4*>(a + row * depth);
  const float4* b_row = reinterpret_cast<const float4*>(b + col * depth);

  float sum = bias != nullptr ? bias[col] : 0.0f;
  for (int i = 0; i < depth / 4; ++i) {
    const float4 u = a_row[i], v = __ldg(b_row + i);
    sum = fmaf(u.w, v.w, fmaf(u.z, v.z, fmaf(u.y, v.y, fmaf(u.x, v.x, sum))));
  }
  out[row * cols + col] = sum;
}

// In place, with one warp for each row. A token gives no weight to those after it.
__global__ void causal_softmax(float* scores, float scale, int tokens) {
  const int row = thread_x() / warp, lane = thread_x() % warp;
  if (row >= tokens) return;
  float* s = scores + row * tokens;

  float largest = -INFINITY;
  for (int i = lane; i <= row; i += warp) largest = fmaxf(largest, s[i]);
  largest = warp_max(largest);
  float sum = 0;
  for (int i = lane; i <= row; i += warp) {
    s[i] = expf((s[i] - largest) * scale);
    sum += s[i];
  }
  sum = warp_sum(sum);
  for (int i = lane; i < tokens; i += warp) s[i] = i <= row ? s[i] / sum : 0.0f;
}

__global__ void gelu(float* x, int n) {
  const int i = thread_x();
  if (i < n) x[i] *= 0.5f * (1 + erff(x[i] * 0.70710678f));
}

__global__ void add(float* __restrict__ x, const float* __restrict__ update, int n) {
  const int i = thread_x();
  if (i < n) x[i] += update[i];
}

int blocks_for(int threads) { return (threads + 255) / 256; }

void multiply(float* out, const float* a, const float* b, const float* bias, int rows, int cols, int depth) {
  const dim3 grid((cols + 15) / 16, (rows + 15) / 16), block(16, 16);
  matmul<<<grid, block>>>(out, a, b, bias, rows, cols, depth);
}

void forward(const activations<float*>& a, const parameters<const float*>& w, int tokens, int width,
             int hidden) {
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  layer_norm<<<blocks_for(tokens * warp), 256>>>(a.normed, a.x, w.gain1, w.shift1, tokens, width);
  multiply(a.queries, a.normed, w.query, nullptr, tokens, width, width);
  multiply(a.keys, a.normed, w.key, nullptr, tokens, width, width);
  multiply(a.values, w.value, a.normed, nullptr, width, tokens, width);
  multiply(a.scores, a.queries, a.keys, nullptr, tokens, tokens, width);
  causal_softmax<<<blocks_for(tokens * warp), 256>>>(a.scores, scale, tokens);
  multiply(a.attended, a.scores, a.values, nullptr, tokens, width, tokens);
  multiply(a.update, a.attended, w.projection, nullptr, tokens, width, width);
  add<<<blocks_for(tokens * width), 256>>>(a.x, a.update, tokens * width);

  layer_norm<<<blocks_for(tokens * warp), 256>>>(a.normed, a.x, w.gain2, w.shift2, tokens, width);
  multiply(a.expanded, a.normed, w.up, w.up_bias, tokens, hidden, width);
  gelu<<<blocks_for(tokens * hidden), 256>>>(a.expanded, tokens * hidden);
  multiply(a.update, a.expanded, w.down, w.down_bias, tokens, width, hidden);
  add<<<blocks_for(tokens * width), 256>>>(a.x, a.update, tokens * width);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

std::vector<float> run_raw(const problem& p) {
  const std::size_t floats = p.weights.size() + floats_in<activations>(p.tokens, p.width, p.hidden);
  float* arena = nullptr;
  CUDA_CHECK(cudaMalloc(&arena, floats * sizeof(float)));
  std::size_t used = 0;
  const auto take = [&](std::size_t n) { return arena + std::exchange(used, used + n); };
  const parameters<const float*> w(p.width, p.hidden, take);
  const activations<float*> a(p.tokens, p.width, p.hidden, take);

  CUDA_CHECK(cudaMemcpy(arena, p.weights.data(), p.weights.size() * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(a.x, p.input.data(), p.input.size() * sizeof(float), cudaMemcpyHostToDevice));
  forward(a, w, p.tokens, p.width, p.hidden);

  std::vector<float> result(p.input.size());
  CUDA_CHECK(cudaMemcpy(result.data(), a.x, result.size() * sizeof(float), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(arena));
  return result;
}

}  // namespace transformer

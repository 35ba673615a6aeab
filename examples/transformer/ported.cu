// The transformer block with cuguard. Compare with raw.cu.
#include "transformer.hpp"

#include <cuguard/cuguard.hpp>

#include <utility>

namespace transformer {
namespace {

using cuguard::device_ptr;
using cuguard::device_span;
using cuguard::restrict_ptr;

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
__global__ void layer_norm(restrict_ptr<float> out, restrict_ptr<const float> in,
                           restrict_ptr<const float> gain, restrict_ptr<const float> shift, int rows,
                           int cols) {
  const int row = thread_x() / warp, lane = thread_x() % warp;
  if (row >= rows) return;
  const auto x = in + row * cols;
  const auto y = out + row * cols;

  float sum = 0;
  for (int i = lane; i < cols; i += warp) sum += x[i];
  const float mean = warp_sum(sum) / static_cast<float>(cols);
  float squares = 0;
  for (int i = lane; i < cols; i += warp) squares = fmaf(x[i] - mean, x[i] - mean, squares);
  const float scale = rsqrtf(warp_sum(squares) / static_cast<float>(cols) + 1e-5f);
  for (int i = lane; i < cols; i += warp) y[i] = fmaf((x[i] - mean) * scale, gain[i], shift[i]);
}

// out = a * transpose(b) + bias, where the bias may be null. One thread for each result.
__global__ void matmul(restrict_ptr<float> out, restrict_ptr<const float> a, restrict_ptr<const float> b,
                       restrict_ptr<const float> bias, int rows, int cols, int depth) {
  const int row = thread_y(), col = thread_x();
  if (row >= rows || col >= cols) return;
  const auto a_row = cuguard::as<float4>(a + row * depth);
  const auto b_row = cuguard::as<float4>(b + col * depth);

  float sum = bias != nullptr ? bias[col] : 0.0f;
  for (int i = 0; i < depth / 4; ++i) {
    const float4 u = a_row[i], v = __ldg(b_row + i);
    sum = fmaf(u.w, v.w, fmaf(u.z, v.z, fmaf(u.y, v.y, fmaf(u.x, v.x, sum))));
  }
  out[row * cols + col] = sum;
}

// In place, with one warp for each row. A token gives no weight to those after it.
__global__ void causal_softmax(device_ptr<float> scores, float scale, int tokens) {
  const int row = thread_x() / warp, lane = thread_x() % warp;
  if (row >= tokens) return;
  const auto s = scores + row * tokens;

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

__global__ void gelu(device_ptr<float> x, int n) {
  const int i = thread_x();
  if (i < n) x[i] *= 0.5f * (1 + erff(x[i] * 0.70710678f));
}

__global__ void add(restrict_ptr<float> x, restrict_ptr<const float> update, int n) {
  const int i = thread_x();
  if (i < n) x[i] += update[i];
}

void multiply(device_span<float> out, device_span<const float> a, device_span<const float> b,
              device_span<const float> bias, int rows, int cols, int depth) {
  cuguard::launch(matmul, cuguard::cover({cols, rows}), out, a, b, bias, rows, cols, depth);
}

void forward(const activations<device_span<float>>& a, const parameters<device_span<const float>>& w,
             int tokens, int width, int hidden) {
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  cuguard::launch(layer_norm, cuguard::cover(tokens * warp), a.normed, a.x, w.gain1, w.shift1, tokens, width);
  multiply(a.queries, a.normed, w.query, nullptr, tokens, width, width);
  multiply(a.keys, a.normed, w.key, nullptr, tokens, width, width);
  multiply(a.values, w.value, a.normed, nullptr, width, tokens, width);
  multiply(a.scores, a.queries, a.keys, nullptr, tokens, tokens, width);
  cuguard::launch(causal_softmax, cuguard::cover(tokens * warp), a.scores, scale, tokens);
  multiply(a.attended, a.scores, a.values, nullptr, tokens, width, tokens);
  multiply(a.update, a.attended, w.projection, nullptr, tokens, width, width);
  cuguard::launch(add, cuguard::cover(tokens * width), a.x, a.update, tokens * width);

  cuguard::launch(layer_norm, cuguard::cover(tokens * warp), a.normed, a.x, w.gain2, w.shift2, tokens, width);
  multiply(a.expanded, a.normed, w.up, w.up_bias, tokens, hidden, width);
  cuguard::launch(gelu, cuguard::cover(tokens * hidden), a.expanded, tokens * hidden);
  multiply(a.update, a.expanded, w.down, w.down_bias, tokens, width, hidden);
  cuguard::launch(add, cuguard::cover(tokens * width), a.x, a.update, tokens * width);
}

}  // namespace

std::vector<float> run_cuguard(const problem& p) {
  const std::size_t floats = p.weights.size() + floats_in<activations>(p.tokens, p.width, p.hidden);
  cuguard::device_buffer<float> arena("arena", floats);
  std::size_t used = 0;
  // Unlike `arena + offset`, a subspan is checked against its own tensor's bounds.
  const auto take = [&](std::size_t n) { return arena.subspan(std::exchange(used, used + n), n); };
  const parameters<device_span<const float>> w(p.width, p.hidden, take);
  const activations<device_span<float>> a(p.tokens, p.width, p.hidden, take);

  cuguard::upload(arena.subspan(0, p.weights.size()), p.weights);
  cuguard::upload(a.x, p.input);
  forward(a, w, p.tokens, p.width, p.hidden);
  return cuguard::to_vector(a.x);
}

}  // namespace transformer

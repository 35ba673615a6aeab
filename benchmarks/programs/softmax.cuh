// The softmax of each row of a matrix at many temperatures, and the payoff to expect from it. A warp has a
// row, which it reaches through a pointer and reduces with shuffles.
#pragma once

#include "api.hpp"
#include "programs.hpp"

#include <cmath>

namespace programs::softmax {

constexpr int lanes = 32;
constexpr int rows_per_block = 4;
constexpr unsigned whole_warp = 0xffffffff;

__device__ inline float warp_max(float value) {
  for (int d = lanes / 2; d > 0; d /= 2) value = fmaxf(value, __shfl_xor_sync(whole_warp, value, d));
  return value;
}

__device__ inline float warp_sum(float value) {
  for (int d = lanes / 2; d > 0; d /= 2) value += __shfl_xor_sync(whole_warp, value, d);
  return value;
}

template <class Api>
__global__ void normalise(pointer<Api, float> probabilities, pointer<Api, const float> logits, int classes,
                          float sharpness) {
  const int lane = threadIdx.x, row = blockIdx.x * rows_per_block + threadIdx.y;
  const auto in = logits + row * classes;
  const auto out = probabilities + row * classes;

  float largest = -INFINITY;
  for (int i = lane; i < classes; i += lanes) largest = fmaxf(largest, in[i]);
  largest = warp_max(largest);
  float sum = 0;
  for (int i = lane; i < classes; i += lanes) {
    const float weight = expf((in[i] - largest) * sharpness);
    out[i] = weight;
    sum += weight;
  }
  const float scale = 1 / warp_sum(sum);
  for (int i = lane; i < classes; i += lanes) out[i] *= scale;
}

template <class Api>
__global__ void weigh(pointer<Api, float> expected, pointer<Api, const float> probabilities,
                      pointer<Api, const float> payoffs, int classes) {
  const int lane = threadIdx.x, row = blockIdx.x * rows_per_block + threadIdx.y;
  const auto in = probabilities + row * classes;

  float sum = 0;
  for (int i = lane; i < classes; i += lanes) sum = fmaf(in[i], payoffs[i], sum);
  sum = warp_sum(sum);
  if (lane == 0) expected[row] = sum;
}

template <class Api>
std::vector<float> run(const problem& p) {
  const dim3 grid(p.rows / rows_per_block), block(lanes, rows_per_block);
  const auto logits = Api::to_device("logits", p.logits);
  const auto payoffs = Api::to_device("payoffs", p.payoffs);
  buffer<Api, float> probabilities("probabilities", p.logits.size());
  buffer<Api, float> expected("expected", p.temperatures * p.rows);

  for (int t = 0; t < p.temperatures; ++t) {
    const float temperature = 0.5f + 0.05f * static_cast<float>(t);
    Api::launch(normalise<Api>, grid, block, probabilities, logits, p.classes, 1 / temperature);
    Api::launch(weigh<Api>, grid, block, expected + t * p.rows, probabilities, payoffs, p.classes);
  }
  return Api::to_vector(expected);
}

}  // namespace programs::softmax

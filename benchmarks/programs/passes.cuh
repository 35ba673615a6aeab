// Smooths an image but keeps its edges, in two passes for each iteration. Only kernels write the buffers
// between the passes: nothing fills them first.
#pragma once

#include "api.hpp"
#include "programs.hpp"

namespace programs::passes {

constexpr int side = 16;  // Of a block.
constexpr float rate = 0.2f;
constexpr float edge_contrast = 40;

template <class Api, class To, class From>
__global__ void convert(span<Api, To> to, span<Api, const From> from) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = static_cast<To>(from[i]);
}

/// The slopes towards the next column and row, and how freely brightness flows there.
template <class Api>
__global__ void measure(span<Api, float> across, span<Api, float> down, span<Api, float> conductance,
                        span<Api, const float> image, int rows, int cols) {
  const int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y, i = y * cols + x;
  const float here = image[i];
  const float dx = x + 1 < cols ? image[i + 1] - here : 0;
  const float dy = y + 1 < rows ? image[i + cols] - here : 0;
  across[i] = dx;
  down[i] = dy;
  conductance[i] = 1 / (1 + (dx * dx + dy * dy) / (edge_contrast * edge_contrast));
}

template <class Api>
__global__ void flow(span<Api, float> image, span<Api, const float> across, span<Api, const float> down,
                     span<Api, const float> conductance, int cols) {
  const int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y, i = y * cols + x;
  float gain = conductance[i] * (across[i] + down[i]);
  if (x > 0) gain -= conductance[i - 1] * across[i - 1];
  if (y > 0) gain -= conductance[i - cols] * down[i - cols];
  image[i] += rate * gain;
}

template <class Api>
std::vector<std::uint8_t> run(const problem& p) {
  const int n = p.rows * p.cols;
  const dim3 grid(p.cols / side, p.rows / side), block(side, side);
  auto pixels = Api::to_device("pixels", p.pixels);
  buffer<Api, float> image("image", n), across("across", n), down("down", n), conductance("conductance", n);

  Api::launch(convert<Api, float, std::uint8_t>, n / 256, 256, image, pixels);
  for (int i = 0; i < p.iterations; ++i) {
    Api::launch(measure<Api>, grid, block, across, down, conductance, image, p.rows, p.cols);
    Api::launch(flow<Api>, grid, block, image, across, down, conductance, p.cols);
  }
  Api::launch(convert<Api, std::uint8_t, float>, n / 256, 256, pixels, image);
  return Api::to_vector(pixels);
}

}  // namespace programs::passes

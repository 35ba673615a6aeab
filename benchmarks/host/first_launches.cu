// The first ten launches on new buffers of 16 MiB, and the wait for them. Until a buffer is known to be
// wholly written, a checked kernel also records which elements it writes.
#include "../programs/api.hpp"
#include "../programs/raw_cuda.cuh"
#include "../programs/with_cuguard.cuh"
#include "suites.hpp"
#include "trial.hpp"

namespace {

using programs::buffer;
using programs::span;

constexpr int side = 2048, block_side = 16, elements = side * side;

template <class Api>
__global__ void add_one(span<Api, float> out, span<Api, const float> in) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * side + x] = in[y * side + x] + 1;
}

template <class Api>
struct first_launches {
  void operator()() {
    const dim3 grid(side / block_side, side / block_side), block(block_side, block_side);
    for (int pair = 0; pair < 5; ++pair) {
      Api::launch(add_one<Api>, grid, block, between, input);
      Api::launch(add_one<Api>, grid, block, output, between);
    }
    Api::synchronize();
  }
  bool correct() const { return Api::to_vector(output) == std::vector<float>(elements, 3); }

  const buffer<Api, float> input = Api::to_device("input", std::vector<float>(elements, 1));
  buffer<Api, float> between{"between", elements}, output{"output", elements};
};

}  // namespace

void add_first_launches() {
  constexpr int repetitions = 15;
  add_fresh_trial<first_launches<programs::raw_cuda>>("first_launches/10/raw", repetitions);
  add_fresh_trial<first_launches<programs::with_cuguard>>("first_launches/10/cuguard", repetitions);
}

// The forward pass of a transformer block with one head of causal attention:
//
//   x += attention(layer_norm(x))
//   x += down(gelu(up(layer_norm(x))))
#pragma once

#include "../common/random_values.hpp"

#include <cmath>
#include <stdexcept>

namespace transformer {

/// The learned tensors. A matrix has one row for each output; those of the attention have no bias.
template <class Tensor>
struct parameters {
  /// `take(n)` gives the next `n` floats.
  template <class Take>
  parameters(std::size_t width, std::size_t hidden, Take take)
      : gain1(take(width)),
        shift1(take(width)),
        query(take(width * width)),
        key(take(width * width)),
        value(take(width * width)),
        projection(take(width * width)),
        gain2(take(width)),
        shift2(take(width)),
        up(take(hidden * width)),
        up_bias(take(hidden)),
        down(take(width * hidden)),
        down_bias(take(width)) {}

  Tensor gain1, shift1, query, key, value, projection, gain2, shift2, up, up_bias, down, down_bias;
};

/// What the pass computes. Each has one row for each token, but for `values`, which is transposed.
template <class Tensor>
struct activations {
  template <class Take>
  activations(std::size_t tokens, std::size_t width, std::size_t hidden, Take take)
      : x(take(tokens * width)),
        normed(take(tokens * width)),
        queries(take(tokens * width)),
        keys(take(tokens * width)),
        values(take(width * tokens)),
        scores(take(tokens * tokens)),
        attended(take(tokens * width)),
        expanded(take(tokens * hidden)),
        update(take(tokens * width)) {}

  Tensor x, normed, queries, keys, values, scores, attended, expanded, update;
};

/// How many floats the tensors of a set take together.
template <template <class> class Set, class... Sizes>
std::size_t floats_in(Sizes... sizes) {
  std::size_t total = 0;
  Set<std::size_t>(static_cast<std::size_t>(sizes)..., [&total](std::size_t n) { return total += n; });
  return total;
}

struct problem {
  /// Rows are loaded as `float4`, so both sizes must be multiples of 4.
  problem(int token_count, int model_width, unsigned seed = 1)
      : tokens(token_count), width(model_width), hidden(4 * model_width) {
    if (tokens % 4 != 0 || width % 4 != 0) throw std::invalid_argument("sizes must be multiples of 4");
    const double limit = 3 / std::sqrt(width);
    input =
        random_values<float>(static_cast<std::size_t>(tokens) * static_cast<std::size_t>(width), -1, 1, seed);
    weights = random_values<float>(floats_in<parameters>(width, hidden), -limit, limit, seed + 1);
  }

  int tokens, width, hidden;
  /// One row for each token.
  std::vector<float> input;
  /// The `parameters`, end to end.
  std::vector<float> weights;
};

/// The block's output, with one row for each token.
std::vector<float> run_raw(const problem& p);
std::vector<float> run_cuguard(const problem& p);

}  // namespace transformer

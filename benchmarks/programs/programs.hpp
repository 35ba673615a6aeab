// Six small programs with the shapes of common CUDA code. Each has one source, a template on an `Api`:
// `raw_cuda` makes it the original, and `with_cuguard` the port that docs/porting.md leads to.
//
// A run allocates, uploads, launches, downloads and frees. Both versions give the same bits.
#pragma once

#include "../../examples/common/random_values.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace programs {

namespace wavefront {

constexpr int letters = 20;

struct problem {
  /// The length is a multiple of 16.
  explicit problem(int sequence_length)
      : length(sequence_length),
        first(random_values<int>(length, 0, letters, 1)),
        second(random_values<int>(length, 0, letters, 2)),
        rewards(random_values<int>(letters * letters, -5, 8, 3)) {}

  int length;
  std::vector<int> first, second;
  std::vector<int> rewards;  // For each pair of letters.
};

/// The best score for aligning all of `first` with each prefix of `second`.
std::vector<int> run_raw(const problem& p);
std::vector<int> run_cuguard(const problem& p);

}  // namespace wavefront

namespace factorisation {

struct problem {
  /// The side is a multiple of 16.
  explicit problem(int side) : n(side), matrix(random_values<float>(n * n, -1, 1, 1)) {
    // With a dominant diagonal, no rows need swapping.
    for (int i = 0; i < n; ++i) matrix[i * n + i] += static_cast<float>(n);
  }

  int n;
  std::vector<float> matrix;
};

/// The diagonal of U, whose product is the determinant.
std::vector<float> run_raw(const problem& p);
std::vector<float> run_cuguard(const problem& p);

}  // namespace factorisation

namespace passes {

struct problem {
  /// Both sides are multiples of 16.
  problem(int height, int width, int iteration_count)
      : rows(height),
        cols(width),
        iterations(iteration_count),
        pixels(random_values<std::uint8_t>(rows * cols, 0, 256, 1)) {}

  int rows, cols, iterations;
  std::vector<std::uint8_t> pixels;
};

/// The smoothed image.
std::vector<std::uint8_t> run_raw(const problem& p);
std::vector<std::uint8_t> run_cuguard(const problem& p);

}  // namespace passes

namespace histogram {

constexpr int bins = 64;

struct problem {
  /// The number of words is a multiple of 4096.
  problem(int word_count, int lag_count)
      : words(word_count), lags(lag_count), text(random_values<unsigned>(words + lags, 0, 0x1p32, 1)) {}

  int words, lags;
  std::vector<unsigned> text;
};

/// `bins` counts for each lag.
std::vector<unsigned> run_raw(const problem& p);
std::vector<unsigned> run_cuguard(const problem& p);

}  // namespace histogram

namespace softmax {

struct problem {
  /// The number of rows is a multiple of 4.
  problem(int row_count, int class_count, int temperature_count)
      : rows(row_count),
        classes(class_count),
        temperatures(temperature_count),
        logits(random_values<float>(rows * classes, -8, 8, 1)),
        payoffs(random_values<float>(classes, 0, 1, 2)) {}

  int rows, classes, temperatures;
  std::vector<float> logits;
  std::vector<float> payoffs;  // Of each class.
};

/// For each temperature, the expected payoff of each row.
std::vector<float> run_raw(const problem& p);
std::vector<float> run_cuguard(const problem& p);

}  // namespace softmax

namespace lookups {

constexpr int substances = 64, properties = 4, mixtures = 8;

struct problem {
  problem(int sample_count, int points_per_table)
      : samples(sample_count),
        points(points_per_table),
        grids(random_values<float>(substances * points, 0, 1, 1)),
        values(random_values<float>(grids.size() * properties, 0, 1, 2)) {
    for (auto grid = grids.begin(); grid != grids.end(); grid += points) {
      std::sort(grid, grid + points);
      grid[0] = 0;
      grid[points - 1] = 1;
    }
    for (int m = 0; m < mixtures; ++m) starts.push_back(starts.back() + 4 * m + 2);
    ingredients = random_values<int>(starts.back(), 0, substances, 3);
    shares = random_values<float>(starts.back(), 0, 1, 4);
  }

  int samples, points;
  std::vector<float> grids;      // For each substance, rising energies from 0 to 1.
  std::vector<float> values;     // The properties at each of those.
  std::vector<int> starts{0};    // Where each mixture begins in the next two.
  std::vector<int> ingredients;  // Substances.
  std::vector<float> shares;
};

/// One number: the wrapping sum of the bits of all answers.
std::vector<unsigned> run_raw(const problem& p);
std::vector<unsigned> run_cuguard(const problem& p);

}  // namespace lookups

}  // namespace programs

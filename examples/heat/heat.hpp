// Heat spreading through an insulated plate, by explicit steps of a nine-point stencil.
#pragma once

#include "../common/random_values.hpp"

namespace heat {

struct problem {
  problem(int height, int width, int step_count, unsigned seed = 1)
      : rows(height),
        cols(width),
        steps(step_count),
        initial(random_values<float>(static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols), 0, 100,
                                     seed)) {}

  int rows, cols, steps;
  /// Temperatures, row by row.
  std::vector<float> initial;
  /// What a cell takes from itself and each neighbour, row by row. The sum is 1, so heat is conserved.
  std::vector<float> weights = {0.025f, 0.1f, 0.025f, 0.1f, 0.5f, 0.1f, 0.025f, 0.1f, 0.025f};
};

/// The temperatures after the last step, row by row.
std::vector<float> run_raw(const problem& p);
std::vector<float> run_cuguard(const problem& p);

}  // namespace heat

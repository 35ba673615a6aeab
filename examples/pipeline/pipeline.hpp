// Ranks points by their distance from a query. They reach the device in chunks, over two streams that take
// turns, so that one chunk is uploaded while the one before is measured.
#pragma once

#include "../common/random_values.hpp"

namespace pipeline {

struct problem {
  problem(int point_count, int dimension_count, int points_per_chunk, unsigned seed = 1)
      : points(point_count),
        dimensions(dimension_count),
        chunk(points_per_chunk),
        query(random_values<int>(static_cast<std::size_t>(dimensions), -1000, 1000, seed)),
        coordinates(
            random_values<int>(static_cast<std::size_t>(points) * query.size(), -1000, 1000, seed + 1)) {}

  int points, dimensions, chunk;
  std::vector<int> query;
  /// Point by point.
  std::vector<int> coordinates;
};

/// The squared distances, smallest first.
std::vector<int> run_raw(const problem& p);
std::vector<int> run_cuguard(const problem& p);

}  // namespace pipeline

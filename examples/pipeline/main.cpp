#include "../common/compare.hpp"
#include "pipeline.hpp"

#include <algorithm>

namespace {

std::vector<int> reference(const pipeline::problem& p) {
  std::vector<int> distances(static_cast<std::size_t>(p.points));
  for (std::size_t i = 0; i < p.coordinates.size(); ++i) {
    const int difference = p.coordinates[i] - p.query[i % p.query.size()];
    distances[i / p.query.size()] += difference * difference;
  }
  std::sort(distances.begin(), distances.end());
  return distances;
}

}  // namespace

int main() {
  // The last chunk is short, and is on the stream that does not sort.
  const pipeline::problem p(60'000, 8, 8192);
  std::printf("pipeline: %d points in %d dimensions, %d to a chunk\n", p.points, p.dimensions, p.chunk);
  return compare(p, pipeline::run_raw, pipeline::run_cuguard, reference(p), 0);
}

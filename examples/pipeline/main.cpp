#include "../common/compare.hpp"
#include "pipeline.hpp"

#include <algorithm>

namespace {

#ifdef CUGUARD_EMULATOR
// Thrust cannot sort through raw device pointers on the emulator.
constexpr version<pipeline::problem, int> raw_version = nullptr;
#else
constexpr version<pipeline::problem, int> raw_version = pipeline::run_raw;
#endif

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
  return compare(p, raw_version, pipeline::run_cuguard, reference(p), 0);
}

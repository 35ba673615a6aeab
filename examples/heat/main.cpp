#include "../common/compare.hpp"
#include "heat.hpp"

#include <algorithm>

namespace {

std::vector<double> reference(const heat::problem& p) {
  const auto cell = [&p](int y, int x) {
    return static_cast<std::size_t>(std::clamp(y, 0, p.rows - 1) * p.cols + std::clamp(x, 0, p.cols - 1));
  };
  std::vector<double> now(p.initial.begin(), p.initial.end()), next(now.size());
  for (int step = 0; step < p.steps; ++step) {
    for (int y = 0; y < p.rows; ++y) {
      for (int x = 0; x < p.cols; ++x) {
        double sum = 0;
        auto weight = p.weights.begin();
        for (int dy = -1; dy <= 1; ++dy) {
          for (int dx = -1; dx <= 1; ++dx) sum += *weight++ * now[cell(y + dy, x + dx)];
        }
        next[cell(y, x)] = sum;
      }
    }
    now.swap(next);
  }
  return now;
}

}  // namespace

int main() {
  // Neither side is a multiple of a tile, and the rows need padding.
  const heat::problem p(75, 100, 25);
  std::printf("heat: %d x %d cells, %d steps\n", p.rows, p.cols, p.steps);
  return compare(p, heat::run_raw, heat::run_cuguard, reference(p), 1e-3);
}

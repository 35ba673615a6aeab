// Solves -laplace(u) = f on the unit square, with u = 0 on its edge, by Jacobi iteration. Then it runs the
// same solver with an off-by-one, prints the report, and solves once more in the same CUDA context.
#include <cuguard/cuguard.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

namespace {

constexpr int side = 24;  // Grid points each way, the edge included.
constexpr int points = side * side;
constexpr double spacing = 1.0 / (side - 1);

// The five-point stencil is exact for this function, so only the iteration leaves an error.
double exact(double x, double y) { return 16 * x * (1 - x) * y * (1 - y); }
double source(double x, double y) { return 32 * (x * (1 - x) + y * (1 - y)); }

std::vector<double> on_grid(double (*function)(double, double)) {
  std::vector<double> values;
  for (int row = 0; row < side; ++row) {
    for (int col = 0; col < side; ++col) values.push_back(function(col * spacing, row * spacing));
  }
  return values;
}

__global__ void sweep(cuguard::device_span<double> next, cuguard::device_span<const double> u,
                      cuguard::device_span<const double> f, int last_row) {
  const int col = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (col < 1 || col > side - 2 || row < 1 || row > last_row) return;
  const int i = row * side + col;
  const double neighbours = u[i - 1] + u[i + 1] + u[i - side] + u[i + side];
  next[i] = (neighbours + spacing * spacing * f[i]) / 4;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

/// Iterates until a sweep changes next to nothing. Returns whether the result is the exact solution.
bool solve(int last_row) {
  constexpr int sweeps_per_check = 50;
  constexpr int most_sweeps = 10000;

  const auto f = cuguard::to_device("f", on_grid(source));
  cuguard::device_buffer<double> u("u", points);
  cuguard::device_buffer<double> next("next", points);
  cuguard::fill(u, 0.0);
  cuguard::fill(next, 0.0);

  for (int sweeps = 1; sweeps <= most_sweeps; ++sweeps) {
    cuguard::launch(sweep, cuguard::cover({side, side}, {8, 8}), next, u, f, last_row);
    std::swap(u, next);
    if (sweeps % sweeps_per_check != 0) continue;

    const std::vector<double> result = cuguard::to_vector(u);
    if (distance(result, cuguard::to_vector(next)) < 1e-9) {
      const double error = distance(result, on_grid(exact));
      std::printf("Converged after %d sweeps, within %.1e of the exact solution.\n", sweeps, error);
      return error < 1e-6;
    }
  }
  std::printf("No convergence after %d sweeps.\n", most_sweeps);
  return false;
}

bool off_by_one_is_reported() {
  try {
    solve(side - 1);  // The last interior row is side - 2.
  } catch (const cuguard::error& e) {
    std::puts(e.what());
    return e.kind() == cuguard::errc::out_of_bounds && e.index() >= points && e.extent() == points;
  }
  std::puts("The mistake went unreported.");
  return false;
}

void say_where() {
#ifdef CUGUARD_EMULATOR
  std::puts("Running on the emulator, with no GPU.");
#else
  cudaDeviceProp device{};
  cuguard::throw_on_error(cudaGetDeviceProperties(&device, 0));
  std::printf("Running on the GPU: %s.\n", device.name);
#endif
}

}  // namespace

int main() try {
  say_where();

  std::printf("\n1. Poisson's equation on %d x %d points, by Jacobi iteration\n", side, side);
  if (!solve(side - 2)) return 1;

  std::puts("\n2. The same solver, sweeping one row too many");
  if (!off_by_one_is_reported()) return 1;

  std::puts("\n3. The correct solver again, in the same CUDA context");
  return solve(side - 2) ? 0 : 1;
} catch (const std::exception& e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 1;
}

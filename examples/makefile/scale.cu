// Triples a thousand numbers. Take the kernel's `if` away to see a report.
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <exception>

__global__ void scale(cuguard::device_span<float> x, float factor) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < x.size()) x[i] *= factor;
}

int main() try {
  auto x = cuguard::filled("x", 1000, 1.0f);
  cuguard::launch(scale, cuguard::cover(x.size()), x, 3.0f);
  std::printf("x[999] = %g\n", cuguard::load(x, 999));
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}

// A small whole program. small_thrust.cu is its twin.
#include <cuguard/cuguard.hpp>

#include <vector>

__global__ void saxpy(float a, cuguard::device_span<const float> x, cuguard::device_span<float> y, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) y[i] += a * x[i];
}

int main() {
  constexpr int n = 1024;
  std::vector<float> values(n, 1.0f);
  const auto x = cuguard::to_device(values);
  auto y = cuguard::to_device(values);
  cuguard::launch(saxpy, {n / 256, 256}, 2.0f, x, y, n);
  cuguard::download(values, y);
  return values.back() == 3.0f ? 0 : 1;
}

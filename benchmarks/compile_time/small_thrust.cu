// The twin of small_cuguard.cu.
#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include <vector>

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) y[i] += a * x[i];
}

int main() {
  constexpr int n = 1024;
  std::vector<float> values(n, 1.0f);
  const thrust::device_vector<float> x(values);
  thrust::device_vector<float> y(values);
  saxpy<<<n / 256, 256>>>(2.0f, x.data().get(), y.data().get(), n);
  thrust::copy(y.begin(), y.end(), values.begin());
  return values.back() == 3.0f ? 0 : 1;
}

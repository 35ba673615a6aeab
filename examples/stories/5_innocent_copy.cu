// A copy returns an illegal-address error. Is its source bad, or its destination?
//
//   scale<<<1, n>>>(d_values, d_factor);                             // d_factor is null.
//   cudaMemcpy(h_values, d_values, bytes, cudaMemcpyDeviceToHost);  // cudaErrorIllegalAddress
//
// Neither. The report says that "an earlier kernel crashed", calls the copy innocent, and names the launch.
#include <cuguard/cuguard.hpp>

#include <vector>

#include "story.hpp"

// Unported: nothing checks its accesses, so its crash takes the CUDA context with it.
__global__ void scale(float* values, const float* factor) { values[threadIdx.x] *= *factor; }

int main() {
  std::vector<float> h_values(32, 1.0f);
  auto d_values = cuguard::to_device("d_values", h_values);
  const float* d_factor = nullptr;

  constexpr int line_of_the_launch = __LINE__ + 2;
  try {
    cuguard::launch(scale, {1, d_values.size()}, d_values, d_factor);
    cuguard::download(h_values, d_values);
    return 1;
  } catch (const cuguard::error& e) {
    // No CUDA call can succeed from here on, but the buffer still dies quietly and main returns.
    const bool blamed = says(e, cuguard::errc::cuda, {"innocent", "kernel scale", line(line_of_the_launch)});
    return blamed && e.context_lost() && e.status() == cudaErrorIllegalAddress ? 0 : 1;
  }
}

// A copy returns an illegal-address error. Is its source bad, or its destination?
//
//   scale<<<1, n>>>(d_values, d_factor);                             // d_factor is null.
//   cudaMemcpy(h_values, d_values, bytes, cudaMemcpyDeviceToHost);  // cudaErrorIllegalAddress
//
// Neither. The report says that "an earlier kernel crashed", calls the copy innocent, and names the launch.
// The emulator sees the access itself: it reports a "null pointer", with the kernel's line.
//
// raw/5_innocent_copy.cu is the program in plain CUDA, whose mistake the emulator reports.
#include <cuguard/cuguard.hpp>

#include <vector>

#include "story.hpp"

// Unported: on a GPU nothing checks its accesses, and its crash takes the CUDA context with it.
__global__ void scale(float* values, const float* factor) { values[threadIdx.x] *= *factor; }
[[maybe_unused]] constexpr int line_of_the_read = __LINE__ - 1;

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
#if CUGUARD_WATCHED
    const bool blamed =
        says(e, cuguard::errc::unallocated,
             {"null pointer", line(line_of_the_read), "kernel scale", line(line_of_the_launch)});
#else
    const bool blamed = says(e, cuguard::errc::cuda, {"innocent", "kernel scale", line(line_of_the_launch)});
#endif
    return blamed && e.context_lost() && e.status() == cudaErrorIllegalAddress ? 0 : 1;
  }
}

// A Poisson solver's two counters become pointers, and are never allocated:
//
//   int *d_settled, *d_moving;
//   tally<<<blocks, threads>>>(d_change, d_settled, d_moving);
//   cudaMemcpy(h_u, d_u, bytes, cudaMemcpyDeviceToHost);  // The error shows here.
//
// launch refuses the call: it says which argument "was never allocated", and where that was declared.
//
// raw/3_never_allocated.cu is the program in plain CUDA, whose mistake the emulator reports.
#include <cuguard/cuguard.hpp>

#include <vector>

#include "story.hpp"

__global__ void tally(cuguard::device_span<const float> change, cuguard::device_span<int> settled,
                      cuguard::device_span<int> moving) {
  atomicAdd(change[threadIdx.x] < 1e-3f ? &settled[0] : &moving[0], 1);
}

int main() {
  const auto change = cuguard::to_device("change", std::vector<float>{0.5f, 0.0f, 1e-4f});
  constexpr int declaration = __LINE__ + 1;
  cuguard::device_buffer<int> settled, moving;

  try {
    cuguard::launch(tally, {1, change.size()}, change, settled, moving);
    return 1;
  } catch (const cuguard::error& e) {
    if (!says(e, cuguard::errc::unallocated, {"argument 2", "never allocated", line(declaration)})) return 1;
  }

  settled = cuguard::to_device("settled", std::vector<int>{0});
  moving = cuguard::to_device("moving", std::vector<int>{0});
  cuguard::launch(tally, {1, change.size()}, change, settled, moving);
  return cuguard::load(settled) == 2 && cuguard::load(moving) == 1 ? 0 : 1;
}

#include <cuguard/cuguard.hpp>

#include <cuda_fp16.h>  // The emulator's header must be found before the toolkit's.

#include <vector>

__global__ void triple(cuguard::device_span<int> x) { x[threadIdx.x] *= 3; }

int triple_32_twos(int threads) {
  auto x = cuguard::to_device("x", std::vector<int>(32, 2));
  cuguard::launch(triple, {1, threads}, x);
  return cuguard::to_vector(x).back();
}

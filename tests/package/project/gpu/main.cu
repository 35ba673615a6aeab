// Prints the mode of each language. Runs a kernel if there is a GPU, and else expects the library's error.
#include <cuguard/cuguard.hpp>

#include <cstdio>
#include <vector>

static_assert(__cplusplus >= 201703L);
#ifdef CUGUARD_BUILDING_LIBRARY
#error "a user's file must take part in the check for mixed modes"
#endif

const char* cpp_mode();

__global__ void triple(cuguard::device_span<int> x) { x[threadIdx.x] *= 3; }

int main() {
  std::printf("CUDA %s, C++ %s\n", CUGUARD_CHECKS ? "checked" : "release", cpp_mode());
  cuguard::set_warning_handler([](const cuguard::error& warning) { std::puts(warning.what()); });
  try {
    auto x = cuguard::to_device("x", std::vector<int>(32, 2));
    cuguard::launch(triple, {1, 32}, x);
    return cuguard::to_vector(x) == std::vector<int>(32, 6) ? 0 : 1;
  } catch (const cuguard::error& failure) {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess && failure.kind() == cuguard::errc::cuda) return 0;
    std::puts(failure.what());
    return 1;
  }
}

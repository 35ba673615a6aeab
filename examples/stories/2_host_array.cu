// The kernel is given the host array in place of the device one:
//
//   cudaMemcpy(d_values, h_values, bytes, cudaMemcpyHostToDevice);
//   twice<<<1, n>>>(h_values);  // Both are int*.
//
// For a kernel that takes a view, this does not compile:
//
//   cuguard: this kernel parameter needs device memory of its element type. For host data pass
//   cuguard::to_device(data), kept in a variable; ...
//
// For one that still takes an int*, launch refuses it: the argument "points to host memory".
//
// raw/2_host_array.cu is the program in plain CUDA, whose mistake the emulator reports.
#include <cuguard/cuguard.hpp>

#include <type_traits>
#include <vector>

#include "story.hpp"

static_assert(!std::is_convertible_v<int*, cuguard::device_span<int>>);
static_assert(!std::is_convertible_v<std::vector<int>&, cuguard::device_span<int>>);

__global__ void twice(cuguard::device_span<int> values) { values[threadIdx.x] *= 2; }
__global__ void twice_unported(int* values) { values[threadIdx.x] *= 2; }

bool device_can_use_host_memory() {
  int can = 0;
  cuguard::throw_on_error(cudaDeviceGetAttribute(&can, cudaDevAttrPageableMemoryAccess, 0));
  return can != 0;
}

int main() {
  std::vector<int> h_values{1, 2, 3};
  auto d_values = cuguard::to_device("d_values", h_values);

  try {
    cuguard::launch(twice_unported, {1, 3}, h_values.data());
    cuguard::synchronize();
    if (!device_can_use_host_memory()) return 1;
    std::puts("This device can use pageable host memory, so here the launch is no mistake.");
  } catch (const cuguard::error& e) {
    if (!says(e, cuguard::errc::wrong_memory_space, {"argument 1", "twice_unported", "host memory"}))
      return 1;
  }

  // Both kernels take the buffer.
  cuguard::launch(twice, {1, 3}, d_values);
  cuguard::launch(twice_unported, {1, 3}, d_values);
  return cuguard::to_vector(d_values) == std::vector<int>{4, 8, 12} ? 0 : 1;
}

#include <cuda_runtime_api.h>

int device_count(void) {
  int new = 0; /* This is no C++. */
  cudaGetDeviceCount(&new);
  return new;
}

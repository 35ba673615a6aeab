// Runs its arguments as a command if there is a GPU. Otherwise exits with the status that CTest counts as a
// skip.
#include <cuda_runtime_api.h>
#include <unistd.h>

#include <cstdio>

int main(int argc, char** argv) {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess || devices == 0) {
    std::printf("No GPU: %s\n", cudaGetErrorString(status));
    return 77;
  }
  if (argc < 2) return 0;
  execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}

// Makes a handle of cuBLAS, and calls the routine that its argument names, if any.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <mma.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstring>

__global__ void clear_tile() {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
  nvcuda::wmma::fill_fragment(tile, 0.0F);
}

int main(int argc, char** argv) {
  const auto is_asked = [&](const char* routine) { return argc > 1 && std::strcmp(argv[1], routine) == 0; };
  cublasHandle_t handle = nullptr;
  nvtxRangePushA("all");
  if (cudaProfilerStart() != cudaSuccess || cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
  std::printf("started\n");
  float product = 0;
  if (is_asked("dot")) cublasSdot(handle, 0, nullptr, 1, nullptr, 1, &product);
  if (is_asked("runtime")) cudaMemcpy2DToArray(nullptr, 0, 0, nullptr, 0, 0, 0, cudaMemcpyDefault);
  if (is_asked("driver")) cuMemcpyHtoA(nullptr, 0, nullptr, 0);
  if (is_asked("tensor")) clear_tile<<<1, 32>>>();
  nvtxRangePop();
  const cublasStatus_t status = cublasDestroy(handle);
  std::printf("product %g, status %d\n", product, static_cast<int>(status));
}

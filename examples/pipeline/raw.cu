// The pipeline in plain CUDA. Compare with ported.cu.
#include "../common/cuda_check.hpp"
#include "pipeline.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <algorithm>

namespace pipeline {
namespace {

__global__ void measure(int* distances, const int* points, const int* query, int n, int dimensions) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  const int* point = points + i * dimensions;
  int sum = 0;
  for (int d = 0; d < dimensions; ++d) {
    const int difference = *point++ - query[d];
    sum += difference * difference;
  }
  distances[i] = sum;
}

// What one chunk needs on its way.
struct lane {
  explicit lane(std::size_t size) {
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaEventCreate(&uploaded));
    CUDA_CHECK(cudaEventCreate(&measured));
    CUDA_CHECK(cudaMallocHost(&staging, size * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&points, size * sizeof(int)));
  }
  lane(const lane&) = delete;
  lane& operator=(const lane&) = delete;
  ~lane() {
    CUDA_CHECK(cudaFree(points));
    CUDA_CHECK(cudaFreeHost(staging));
    CUDA_CHECK(cudaEventDestroy(measured));
    CUDA_CHECK(cudaEventDestroy(uploaded));
    CUDA_CHECK(cudaStreamDestroy(stream));
  }

  cudaStream_t stream = nullptr;
  cudaEvent_t uploaded = nullptr, measured = nullptr;
  int* staging = nullptr;
  int* points = nullptr;
};

}  // namespace

std::vector<int> run_raw(const problem& p) {
  int *query = nullptr, *distances = nullptr;
  CUDA_CHECK(cudaMalloc(&query, p.query.size() * sizeof(int)));
  CUDA_CHECK(cudaMemcpy(query, p.query.data(), p.query.size() * sizeof(int), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMalloc(&distances, p.points * sizeof(int)));
  lane lanes[] = {lane(p.chunk * p.query.size()), lane(p.chunk * p.query.size())};

  for (int first = 0; first < p.points; first += p.chunk) {
    lane& l = lanes[first / p.chunk % 2];
    const int n = std::min(p.chunk, p.points - first);
    const std::size_t size = n * p.query.size();
    CUDA_CHECK(cudaEventSynchronize(l.uploaded));  // The lane's last chunk has left the staging buffer.
    std::copy_n(&p.coordinates[first * p.query.size()], size, l.staging);
    CUDA_CHECK(cudaMemcpyAsync(l.points, l.staging, size * sizeof(int), cudaMemcpyHostToDevice, l.stream));
    CUDA_CHECK(cudaEventRecord(l.uploaded, l.stream));
    measure<<<(n + 255) / 256, 256, 0, l.stream>>>(distances + first, l.points, query, n, p.dimensions);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(l.measured, l.stream));
  }

  cudaStream_t stream = lanes[0].stream;
  CUDA_CHECK(cudaStreamWaitEvent(stream, lanes[1].measured));
  thrust::sort(thrust::cuda::par.on(stream), distances, distances + p.points);

  std::vector<int> result(p.points);
  CUDA_CHECK(
      cudaMemcpyAsync(result.data(), distances, p.points * sizeof(int), cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaFree(distances));
  CUDA_CHECK(cudaFree(query));
  return result;
}

}  // namespace pipeline

#include <numeric>

#include "device_ints.hpp"

namespace {

__global__ void number_threads(int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[thread] += static_cast<int>(thread);
}

TEST(Kernels, EveryThreadOfA3dGridRunsOnce) {
  ints expected(24 * 30);
  std::iota(expected.begin(), expected.end(), 0);
  const device_ints out(expected.size());
  number_threads<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out);
  EXPECT_EQ(out.read(), expected);
}

__global__ void count_threads(int* total) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = 1;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) {
      if (threadIdx.x % 2 == 0) return;
      cuguard::detail::emulator::exit_thread();
    }
    partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  atomicAdd(total, partial[0]);
}

TEST(Kernels, ThreadsThatHaveEndedCountAsArrived) {
  const device_ints total(1);
  count_threads<<<5, 1024, 1024 * sizeof(int)>>>(total);
  EXPECT_EQ(total.read(), ints{5 * 1024});
}

__global__ void meet(int* arrived, int* out) {
  __shared__ int mine[2], twice;
  if (threadIdx.x == 0) {
    mine[1] = static_cast<int>(blockIdx.x);
    twice = 2 * mine[1];
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) {
    }
  }
  __syncthreads();
  out[blockIdx.x] = mine[1] + twice;
}

TEST(Kernels, BlocksThatWaitForEachOtherKeepTheirSharedMemory) {
  const device_ints arrived(1), out(4);
  meet<<<4, 32>>>(arrived, out);
  EXPECT_EQ(out.read(), (ints{0, 3, 6, 9}));
}

__global__ void wait_for(int* flag) {
  while (atomicOr(flag, 0) == 0) {
  }
}

TEST(Kernels, ASpinningKernelDoesNotBlockAQuery) {
  int* flag = nullptr;
  ASSERT_EQ(cudaMallocHost(&flag, sizeof(int)), cudaSuccess);
  *flag = 0;
  wait_for<<<2, 2>>>(flag);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  *flag = 1;
  EXPECT_EQ(cudaFreeHost(flag), cudaSuccess);
}

TEST(Kernels, LaunchLimitsSetTheLastError) {
  number_threads<<<1, 1025>>>(nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  number_threads<<<1, 1, 49 * 1024>>>(nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(Kernels, ACrashGivesAStickyError) {
  const auto crash = [] {
    number_threads<<<1, 1>>>(reinterpret_cast<int*>(64));
    const bool as_on_a_card = cudaGetLastError() == cudaSuccess &&
                              cudaDeviceSynchronize() == cudaErrorIllegalAddress &&
                              cudaFree(nullptr) == cudaErrorIllegalAddress;
    _Exit(as_on_a_card ? 0 : 1);
  };
  EXPECT_EXIT(crash(), testing::ExitedWithCode(0), "");
}

}  // namespace

// What must stay put off, although work can start by itself for a host that waits without calling CUDA.
#include <future>
#include <thread>

#include "device_ints.hpp"

namespace {

__global__ void set(int* flag) { *flag = 1; }

TEST(SelfStart, LeavesTheWorkThatAHostFunctionDoesNotNeed) {
  int* flags = nullptr;
  cudaStream_t streams[2] = {};
  ASSERT_EQ(cudaMallocHost(&flags, 3 * sizeof(int)), cudaSuccess);
  for (cudaStream_t& each : streams) ASSERT_EQ(cudaStreamCreate(&each), cudaSuccess);
  std::fill_n(flags, 3, 0);
  std::promise<void> called;

  set<<<1, 1, 0, streams[0]>>>(flags);
  cudaLaunchHostFunc(
      streams[0], [](void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); }, &called);
  set<<<1, 1, 0, streams[0]>>>(flags + 1);
  set<<<1, 1, 0, streams[1]>>>(flags + 2);
  called.get_future().wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_EQ(ints(flags, flags + 3), (ints{1, 0, 0}));

  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(ints(flags, flags + 3), (ints{1, 1, 1}));
  for (cudaStream_t each : streams) cudaStreamDestroy(each);
  cudaFreeHost(flags);
}

}  // namespace

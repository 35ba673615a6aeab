// A host that waits for the device without calling CUDA.
#include <atomic>
#include <chrono>
#include <future>

#include "support.cuh"

namespace {

constexpr std::chrono::seconds patience{30};

template <class Condition>
bool comes_true(Condition condition) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!condition() && std::chrono::steady_clock::now() < end) continue;
  return condition();
}

class HostWaits : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cudaHostAlloc(&mapped, sizeof(int), cudaHostAllocMapped), cudaSuccess);
    *mapped = 0;
  }
  void TearDown() override {
    EXPECT_SUCCESS(cudaDeviceSynchronize());
    EXPECT_SUCCESS(cudaFreeHost(mapped));
  }

  int* mapped = nullptr;
  std::promise<void> called;
  std::atomic<bool> was_called{false};
};

__global__ void publish(volatile int* flag) {
  *flag = 7;
  __threadfence_system();
}

TEST_F(HostWaits, AsleepForAHostFunctionAndTheKernelBeforeIt) {
  const std::future<void> done = called.get_future();
  publish<<<1, 1>>>(mapped);
  EXPECT_SUCCESS(cudaLaunchHostFunc(
      nullptr, [](void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); }, &called));
  ASSERT_EQ(done.wait_for(patience), std::future_status::ready);
  EXPECT_EQ(*mapped, 7);
}

TEST_F(HostWaits, SpinningForACallback) {
  const auto callback = [](cudaStream_t, cudaError_t, void* flag) {
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  EXPECT_SUCCESS(cudaStreamAddCallback(nullptr, callback, &was_called, 0));
  EXPECT_TRUE(comes_true([&] { return was_called.load(); }));
}

TEST_F(HostWaits, PollingAFlagThatAKernelSets) {
  const volatile int* const flag = mapped;
  publish<<<1, 1>>>(mapped);
  EXPECT_TRUE(comes_true([&] { return *flag == 7; }));
}

}  // namespace

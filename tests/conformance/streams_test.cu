// The order of streams, events and host functions.
#include <atomic>
#include <thread>

#include "support.cuh"

namespace {

using conformance::device_array;

__global__ void append_digit(int* digits, int digit) { *digits = *digits * 10 + digit; }

class StreamOrder : public testing::Test {
 protected:
  StreamOrder() {
    EXPECT_SUCCESS(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    EXPECT_SUCCESS(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    EXPECT_SUCCESS(cudaEventCreate(&event));
  }
  ~StreamOrder() override {
    EXPECT_SUCCESS(cudaEventDestroy(event));
    EXPECT_SUCCESS(cudaStreamDestroy(first));
    EXPECT_SUCCESS(cudaStreamDestroy(second));
  }

  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
  device_array<int> digits{1};
};

TEST_F(StreamOrder, AnEventOrdersTwoStreams) {
  append_digit<<<1, 1, 0, first>>>(digits.data(), 1);
  EXPECT_SUCCESS(cudaEventRecord(event, first));
  EXPECT_SUCCESS(cudaStreamWaitEvent(second, event));
  append_digit<<<1, 1, 0, second>>>(digits.data(), 2);
  EXPECT_SUCCESS(cudaStreamSynchronize(second));
  EXPECT_EQ(digits.read()[0], 12);
}

TEST_F(StreamOrder, TheLegacyStreamAndABlockingOneWaitForEachOther) {
  cudaStream_t blocking = nullptr;
  EXPECT_SUCCESS(cudaStreamCreate(&blocking));
  append_digit<<<1, 1, 0, blocking>>>(digits.data(), 1);
  append_digit<<<1, 1>>>(digits.data(), 2);
  append_digit<<<1, 1, 0, blocking>>>(digits.data(), 3);
  EXPECT_SUCCESS(cudaStreamDestroy(blocking));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(digits.read()[0], 123);
}

TEST_F(StreamOrder, AnEventThatWasNeverRecordedIsCompleteButHasNoTime) {
  float milliseconds = 0;
  EXPECT_SUCCESS(cudaEventQuery(event));
  EXPECT_SUCCESS(cudaEventSynchronize(event));
  EXPECT_STATUS(cudaEventElapsedTime(&milliseconds, event, event), cudaErrorInvalidResourceHandle);
}

TEST_F(StreamOrder, HostFunctionsAndCallbacksRunInTurn) {
  int order = 0;
  const auto function = [](void* data) { *static_cast<int*>(data) += 1; };
  const auto callback = [](cudaStream_t, cudaError_t status, void* data) {
    if (status == cudaSuccess) *static_cast<int*>(data) *= 10;
  };
  EXPECT_SUCCESS(cudaLaunchHostFunc(first, function, &order));
  EXPECT_SUCCESS(cudaStreamAddCallback(first, callback, &order, 0));
  EXPECT_SUCCESS(cudaStreamSynchronize(first));
  EXPECT_EQ(order, 10);
}

TEST_F(StreamOrder, AHostFunctionMayQueryAnEventButNotAPointer) {
  struct answers {
    cudaEvent_t event;
    cudaError_t query;
    cudaError_t attributes;
  } seen{event, cudaErrorUnknown, cudaErrorUnknown};
  const auto ask = [](void* data) {
    auto& result = *static_cast<answers*>(data);
    cudaPointerAttributes attributes{};
    result.query = cudaEventQuery(result.event);
    result.attributes = cudaPointerGetAttributes(&attributes, data);
  };
  EXPECT_SUCCESS(cudaEventRecord(event, first));
  EXPECT_SUCCESS(cudaLaunchHostFunc(first, ask, &seen));
  EXPECT_SUCCESS(cudaStreamSynchronize(first));
  EXPECT_EQ(seen.query, cudaSuccess);
  EXPECT_EQ(seen.attributes, cudaErrorNotPermitted);
}

TEST_F(StreamOrder, AHostFunctionThatBlocksHoldsUpOnlyItsStream) {
  append_digit<<<1, 1, 0, second>>>(digits.data(), 1);  // Loading a kernel may wait for the whole device.
  EXPECT_SUCCESS(cudaStreamSynchronize(second));

  std::atomic<bool> released{false};
  const auto block = [](void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
  };
  EXPECT_SUCCESS(cudaLaunchHostFunc(first, block, &released));
  for (int i = 0; i < 20; ++i) EXPECT_STATUS(cudaStreamQuery(first), cudaErrorNotReady);
  append_digit<<<1, 1, 0, second>>>(digits.data(), 2);
  EXPECT_SUCCESS(cudaStreamSynchronize(second));
  released = true;
  EXPECT_SUCCESS(cudaStreamSynchronize(first));
  EXPECT_EQ(digits.read()[0], 12);
}

TEST(StreamSettings, APriorityIsClampedToTheRange) {
  int least = 0, greatest = 0, priority = 0;
  unsigned flags = 0;
  cudaStream_t stream = nullptr;
  EXPECT_SUCCESS(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT_SUCCESS(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  EXPECT_SUCCESS(cudaStreamGetPriority(stream, &priority));
  EXPECT_SUCCESS(cudaStreamGetFlags(stream, &flags));
  EXPECT_EQ(priority, greatest);
  EXPECT_EQ(flags, unsigned{cudaStreamNonBlocking});
  EXPECT_SUCCESS(cudaStreamDestroy(stream));
}

TEST(StreamAttributes, AreKeptAndCopied) {
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) EXPECT_SUCCESS(cudaStreamCreate(&stream));
  cudaStreamAttrValue given{};
  given.syncPolicy = cudaSyncPolicyYield;
  EXPECT_SUCCESS(cudaStreamSetAttribute(streams[0], cudaStreamAttributeSynchronizationPolicy, &given));
  EXPECT_SUCCESS(cudaStreamCopyAttributes(streams[1], streams[0]));
  for (const cudaStream_t stream : streams) {
    cudaStreamAttrValue read{};
    EXPECT_SUCCESS(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &read));
    EXPECT_EQ(read.syncPolicy, cudaSyncPolicyYield);
    EXPECT_SUCCESS(cudaStreamDestroy(stream));
  }
}

}  // namespace

#include "emulator/device_ints.hpp"

extern "C" void cuguard_emulator_name_allocation(const void* address, const char* description);

namespace {

__global__ void copy_if(int* to, const int* from, bool is_wanted) {
  if (is_wanted) *to = *from;
}

[[noreturn]] void read_in_kernel(const int* pageable) {
  const device_ints out(1);
  copy_if<<<1, 1>>>(out, pageable, true);
  const bool failed = cudaDeviceSynchronize() == cudaErrorIllegalAddress;
  const bool is_sticky = cudaMemset(out, 0, 1) == cudaErrorIllegalAddress;
  std::_Exit(failed && is_sticky ? 0 : 1);
}

TEST(Strictness, AKernelCannotFollowAPageablePointer) {
  const ints on_heap{1};
  const int on_stack = 1;
  static int in_program = 1;
  EXPECT_EXIT(read_in_kernel(on_heap.data()), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(read_in_kernel(&on_stack), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(read_in_kernel(&in_program), testing::ExitedWithCode(0), "");
}

__global__ void measure(int* out, const int* begin, const int* end) { *out = static_cast<int>(end - begin); }
__global__ void keep(const int** out, const int* pointer) { *out = pointer; }

TEST(Strictness, APageablePointerThatIsNotFollowedIsHarmless) {
  const ints host(3);
  const device_ints out(1);
  copy_if<<<1, 1>>>(out, host.data(), false);
  measure<<<1, 1>>>(out, host.data(), host.data() + host.size());
  EXPECT_EQ(out.read(), ints{3});

  const int** kept = nullptr;
  ASSERT_EQ(cudaMallocManaged(&kept, sizeof(int*)), cudaSuccess);
  keep<<<1, 1>>>(kept, host.data());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*kept, host.data());
  cudaFree(kept);
}

TEST(Strictness, PinnedMemoryIsReachableUpToItsEnd) {
  int* pinned = nullptr;
  ASSERT_EQ(cudaMallocHost(&pinned, 4 * sizeof(int)), cudaSuccess);
  measure<<<1, 1>>>(pinned, pinned, pinned + 4);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*pinned, 4);
  cudaFreeHost(pinned);
}

#ifdef __x86_64__  // Other processors go on, as a card does.
constexpr int line_of_division = __LINE__ + 1;
__global__ void __attribute__((no_sanitize("undefined"))) divide(int* values) { values[1] = 5 / values[0]; }

TEST(Strictness, ADivisionByZeroIsReportedWithItsLine) {
  const device_ints zeros(2);
  EXPECT_DEATH((divide<<<1, 1>>>(zeros), cudaDeviceSynchronize()),
               "divided an integer by zero.*strictness_test.cu:" + std::to_string(line_of_division));
}
#endif

TEST(Strictness, AHostAccessIsReportedWithTheAllocationsName) {
  const device_ints weights(100);
  cuguard_emulator_name_allocation(weights, "weights");
  volatile int* const pointer = weights;
  EXPECT_DEATH(pointer[3] = 1, "byte 12 of weights, allocation [0-9]+ \\(400 bytes");
}

}  // namespace

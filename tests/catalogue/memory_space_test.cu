// Host and device mixed up.
#include "support/expect.hpp"

#include <numeric>

namespace {

using namespace cuguard;

__global__ void unported(int n, int* data) {
  if (data != nullptr && n > 0) data[0] = n;
}

class MemorySpace : public testing::Test {
 protected:
  static bool device_can_use_pageable_memory() {
    int can = 0;
    throw_on_error(cudaDeviceGetAttribute(&can, cudaDevAttrPageableMemoryAccess, 0));
    return can != 0;
  }

  std::vector<int> host = std::vector<int>(8, 1);
  device_buffer<int> device = to_device("device", host);
};

TEST_F(MemorySpace, Row02HostPointerToAnUnportedKernel) {
  if (device_can_use_pageable_memory()) GTEST_SKIP() << "on this machine the program is correct";
  EXPECT_REFUSED(launch(unported, {1, 1}, 8, host.data()), wrong_memory_space,
                 "argument 2 of kernel unported");
  int on_stack[4] = {};
  EXPECT_REFUSED(launch(unported, {1, 1}, 4, on_stack), wrong_memory_space, "points to host memory");
}

TEST_F(MemorySpace, AnUnportedKernelTakesOwnersViewsPinnedMemoryAndNull) {
  host_buffer<int> pinned(1);
  launch(unported, {1, 1}, 2, device);
  launch(unported, {1, 1}, 3, device.subspan(1, 1));
  launch(unported, {1, 1}, 4, device + 2);
  launch(unported, {1, 1}, 5, device.data() + 3);
  launch(unported, {1, 1}, 0, device.data() + 8);
  launch(unported, {1, 1}, 6, pinned.data());
  launch(unported, {1, 1}, 7, nullptr);
  EXPECT_EQ(to_vector(device), (std::vector{2, 3, 4, 5, 1, 1, 1, 1}));
  EXPECT_EQ(pinned[0], 6);
}

TEST_F(MemorySpace, APointerToNowhereWarnsOnceForItsLine) {
  const auto warnings = support::warnings_of([] {
    for (int i = 0; i < 3; ++i) launch(unported, {1, 1}, 0, reinterpret_cast<int*>(0x1000));
  });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], unallocated, "warning", "argument 2", "points to no allocation");
}

TEST_F(MemorySpace, Row03HostCodeIndexesAView) {
  const device_span<int> view = device;
  EXPECT_REFUSED(view[3] = 0, wrong_memory_space, "index 3", "8 x int", "load");
  EXPECT_REFUSED((device + 1)[2] = 0, wrong_memory_space, "device memory");
  EXPECT_REPORT(support::caught([&] { return std::accumulate(view.begin(), view.end(), 0); }),
                wrong_memory_space, CUGUARD_CHECKS ? "\"device\"" : "a view");
}

TEST_F(MemorySpace, Row06ADeviceSpanOverHostMemory) {
  if (device_can_use_pageable_memory()) GTEST_SKIP() << "on this machine the program is correct";
  std::vector<int> other(8);
  const device_span<int> wrong(other.data(), 8);
  EXPECT_REFUSED(upload(wrong, host), wrong_memory_space, "the destination of upload", "is host memory");
  EXPECT_REFUSED(copy(device, wrong), wrong_memory_space, "the source of copy");
  EXPECT_REFUSED(fill(wrong, 1), wrong_memory_space, "the destination of fill");
  EXPECT_EQ(other, std::vector<int>(8));
}

TEST_F(MemorySpace, Row06AHostSpanOverDeviceMemory) {
  device_buffer<int> other(8);
  EXPECT_REFUSED(upload(device, {other.data(), 8}), wrong_memory_space, "the source of upload", "is device");
  EXPECT_REFUSED(download({other.data(), 8}, device), wrong_memory_space, "the destination of download");
}

}  // namespace

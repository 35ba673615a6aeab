// Compiled with -G.
#include "support/expect.hpp"

namespace {

using namespace cuguard;

// With relocatable device code, this is constructed before the runtime knows the program's kernels.
device_buffer<int> global("global", 4);

constexpr int line = __LINE__ + 3;
__global__ void shift(device_span<int> data, int by) {
  __shared__ int staged[4];
  data[threadIdx.x + by] = checked(staged)[threadIdx.x] = by;
}

TEST(DeviceDebugging, KernelsRunAndReport) {
  launch(shift, {1, 4}, global, 0);
  EXPECT_EQ(to_vector(global), std::vector<int>(4, 0));
  launch(shift, {1, 4}, global, 2);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 4 of \"global\"",
                support::entry("at", line), "2 threads failed");
}

TEST(DefaultStream, IsTheLegacyOneInThisFile) { EXPECT_EQ(cover(1).stream.get(), cudaStreamLegacy); }

}  // namespace

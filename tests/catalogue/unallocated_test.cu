// Never allocated.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cstring>

namespace {

using namespace cuguard;
using support::entry;

__global__ void count(device_span<const float> residuals, device_ptr<int> counter) {
  if (residuals[threadIdx.x] > 0) atomicAdd(&counter[0], 1);
}

__global__ void unported(int* counter) { *counter = 0; }

TEST(Unallocated, Row10ACounterIsNeverAllocated) {
  const auto residuals = to_device(std::vector{1.0F});
  device_buffer<int> counter;
  const std::string declared = entry("declared", __LINE__ - 1);
  int host[1] = {};
  EXPECT_REFUSED(launch(count, {1, 1}, residuals, counter), unallocated, "argument 2 of kernel count",
                 declared);
  EXPECT_REFUSED(launch(unported, {1, 1}, counter), unallocated, "argument 1", "never allocated");
  EXPECT_REFUSED((count<<<1, 1>>>(residuals, counter)), unallocated, "never allocated", declared);
  EXPECT_REFUSED(download(host, counter), unallocated, "the source of download", declared);
  EXPECT_REFUSED(fill(counter, 0), unallocated, "the destination of fill");
  EXPECT_REFUSED(load(counter), unallocated, declared);
  EXPECT_REFUSED(upload(device_span<int>(), host), unallocated, "null view");
}

TEST(Unallocated, Row11ABufferWasMovedFrom) {
  device_buffer<int> counter("counter", 1);
  const std::string allocated = entry("allocated", __LINE__ - 1);
  const device_buffer<int> other = std::move(counter);
  // NOLINTBEGIN(bugprone-use-after-move): that is the mistake.
  EXPECT_REFUSED(launch(unported, {1, 1}, counter), unallocated, "\"counter\", was moved from", allocated);
  EXPECT_REFUSED((support::iota<int><<<1, 1>>>(counter)), unallocated, "moved from");
  EXPECT_REFUSED((void)to_vector(counter), unallocated, "moved from");
  // NOLINTEND(bugprone-use-after-move)
}

#if CUGUARD_CHECKS
struct solver_state {
  int step;
  struct {
    device_span<int> hits;
  } counters;
};

constexpr int tally_line = __LINE__ + 1;
__global__ void tally(solver_state state) { state.counters.hits[2] = state.step; }

TEST(Unallocated, Row12ANullViewInAStruct) {
  launch(tally, {1, 4}, solver_state{});
  const std::string launched = entry("launched", __LINE__ - 1);
  EXPECT_REPORT(support::caught_by_waiting(), unallocated, "index 2 of a null view of int",
                entry("at", tally_line), "4 threads failed", launched, "kernel tally");
}

TEST(Unallocated, Row12AZeroedView) {
  solver_state state;
  std::memset(static_cast<void*>(&state), 0, sizeof state);
  tally<<<1, 1>>>(state);
  EXPECT_REPORT(support::caught_by_waiting(), unallocated, entry("at", tally_line));
}
#endif

TEST(Unallocated, Row13AFailedAllocationLeavesNoTrace) {
  try {
    const device_buffer<char> huge("huge", 1ULL << 50);
    FAIL() << "allocated a petabyte";
  } catch (const out_of_memory& e) {
    EXPECT_TRUE(support::says(e, {"\"huge\"", "1125899906842624 bytes", "free", entry("at", __LINE__ - 3)}));
  }
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  device_buffer<int> small(3);
  launch(support::iota<int>, cover(3), small);
  EXPECT_EQ(to_vector(small), (std::vector{0, 1, 2}));
}

}  // namespace

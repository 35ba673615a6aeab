// A call waits where its contract says so, and nowhere else.
#include "support/expect.hpp"
#include "support/gate.cuh"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <algorithm>

namespace {

using namespace cuguard;
using ints = std::vector<int>;

class Waiting : public testing::Test {
 protected:
  bool is_still_held() { return cudaStreamQuery(held.get()) == cudaErrorNotReady; }

  const stream held{non_blocking};
  const stream other{non_blocking};
};

TEST_F(Waiting, AnAllocationDoesNotWaitForAKernelThatFillsTheDevice) {
  std::vector<device_buffer<float>> buffers;
  support::gate gate;
  gate.close_whole_device(held);
  for (const int n : {1, 1 << 12, 1 << 20}) {
    buffers.emplace_back(n);
    buffers.back().subspan(0, n / 2).data();
    EXPECT_TRUE(is_still_held()) << n;
  }
}

TEST_F(Waiting, AFillDoesNotWaitForAnotherStream) {
  device_buffer<float> narrow(1 << 20);
  device_buffer<float3> wide(1 << 20);
  {
    support::gate gate;
    gate.close(held);
    fill_async(narrow, 1.5f, other);
    fill_async(wide, {1, 2, 3}, other);
    EXPECT_TRUE(is_still_held());
  }
  EXPECT_EQ(load(narrow, narrow.size() - 1), 1.5f);
  EXPECT_EQ(load(wide, wide.size() - 1).z, 3);

  // That wait lets the library load the kernel with which it fills wide elements from then on.
  synchronize();
  fill(wide.subspan(1), {4, 5, 6});
  const std::vector<float3> values = to_vector(wide);
  EXPECT_EQ(values[0].x, 1);
  EXPECT_TRUE(std::all_of(values.begin() + 1, values.end(),
                          [](float3 v) { return v.x == 4 && v.y == 5 && v.z == 6; }));
}

TEST_F(Waiting, AFillOfHostMemoryTakesItsTurnInTheStream) {
  host_buffer<int> pinned(3);
  ints pageable(3);
  device_buffer<int> before(3);
  device_buffer<int> after(3);
  fill(pinned, 1);
  {
    support::gate gate;
    gate.close(held);
    upload_async(before, pinned, held);
    fill_async(pinned, 2, held);
    upload_async(after, pinned, held);
    fill_async(pageable, 3, held);
    EXPECT_TRUE(is_still_held());
    EXPECT_EQ(pageable, ints(3, 3));
  }
  EXPECT_EQ(to_vector(before), ints(3, 1));
  EXPECT_EQ(to_vector(after), ints(3, 2));
}

TEST_F(Waiting, AFillOfHostMemoryIsReplayedByAGraph) {
  host_buffer<int> pinned(3);
  const support::graph graph(other, [&] { fill_async(pinned, 5, other); });
  for (int replay = 0; replay < 2; ++replay) {
    fill(pinned, 0);
    graph.replay(other);
    other.synchronize();
    EXPECT_EQ(pinned[2], 5);
  }
}

TEST_F(Waiting, AdoptedPoolMemoryOutlivesTheKernelsThatUseIt) {
  support::preload(support::dawdle<>, support::iota<int>);
  auto adopted = device_buffer<int>::adopt(device_buffer<int>(8, held).release(), 8);
  launch(support::dawdle<>, {1, 1, 0, held});
  support::iota<int><<<1, 8, 0, held.get()>>>(adopted);
  adopted.reset();
  EXPECT_FALSE(is_still_held());
}

TEST(Adopt, RefusesWhatIsNotOneWholeAllocation) {
  int* raw = nullptr;
  throw_on_error(cudaMalloc(&raw, 100 * sizeof(int)));
  EXPECT_REFUSED((void)device_buffer<int>::adopt("x", raw, 101), out_of_bounds, "needs 404 bytes",
                 "of 400 bytes");
  EXPECT_REFUSED((void)device_buffer<int>::adopt(raw + 1, 4), out_of_bounds, "byte 4 of an allocation");
  EXPECT_EQ(device_buffer<int>::adopt(raw, 99).size(), 99U);
}

}  // namespace

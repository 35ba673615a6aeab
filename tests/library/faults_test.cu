// How a kernel's fault reaches the user.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught;
using support::caught_by_waiting;
using support::entry;
using support::write_at;

class Faults : public testing::Test {
 protected:
  device_buffer<int> data = to_device("data", std::vector{1, 2, 3, 4});
};

TEST_F(Faults, TheContextSurvivesAndEachFaultHasItsOwnReport) {
  for (int index = 4; index < 204; ++index) {
    launch(write_at<int>, {1, 1}, data, index);
    ASSERT_EQ(caught_by_waiting().index(), index);
  }
  launch(support::iota<int>, {1, 4}, data);
  EXPECT_EQ(to_vector(data), (std::vector{0, 1, 2, 3}));
}

TEST_F(Faults, TripleChevronsLackOnlyTheLaunchLine) {
  launch(write_at<int>, {1, 1}, data, 0);
  write_at<int><<<1, 1>>>(data, 9);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "index 9 of \"data\"", support::write_at_place(), "device 0", "allocated");
  EXPECT_FALSE(support::says(e, {"launched"}));
}

struct nested {
  char padding;
  struct {
    device_ptr<int> views[2];
  } inner;
};

__global__ void through_struct(nested n, int index) { n.inner.views[1][index] = 1; }

TEST_F(Faults, AViewInAStructNamesItsLaunchAmongOthersAlike) {
  const nested n{'x', {{nullptr, data + 1}}};
  launch(through_struct, {1, 1}, n, 0);
  launch(through_struct, {1, 1}, n, 3);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 of \"data\"", entry("launched", __LINE__ - 1));
}

__global__ void through_table(device_span<const device_span<int>> table) { table[0][4] = 1; }

TEST_F(Faults, AViewInDeviceMemoryKeepsItsName) {
  const auto table = to_device(std::vector{data.span()});
  launch(through_table, {1, 1}, table);
  const std::string launched = "probably " + support::place(__LINE__ - 1);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 of \"data\"", launched);
}

__global__ void dereference(device_ptr<int> p) { *p = 1; }

TEST_F(Faults, ADereferenceHasNoLineButAllTheRest) {
  launch(dereference, {1, 1}, data.end());
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 of \"data\"", "at         block (0,0,0)",
                "launched");
}

TEST_F(Faults, ABufferThatDiesAfterTheFaultIsNotCalledFreed) {
  launch(write_at<int>, {1, 1}, data.subspan(1), 3);
  data.reset();
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "index 3 of \"data\" (3 x int)");
  EXPECT_FALSE(support::says(e, {"freed"}));
}

TEST_F(Faults, ASubspanSaysWhereItLies) {
  launch(write_at<int>, {1, 1}, data.subspan(1, 2), 2);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 2 of \"data\" (2 x int)", "starts at element 1");
  EXPECT_EQ(load(data, 3), 4);
}

__global__ void take_part(device_span<int> all) { all.subspan(3, 2)[0] = 1; }

TEST_F(Faults, ASubspanIsCheckedInAKernelToo) {
  launch(take_part, {1, 1}, data);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "elements 3 to 5 of \"data\"", entry("at", __LINE__ - 4));
}

__global__ void one_fails(device_span<int> out) {
  if (blockIdx.x == 1 && blockIdx.y == 2 && threadIdx.y == 3 && threadIdx.z == 1) out[threadIdx.x + 4] = 1;
}

TEST_F(Faults, TheLowestFailingThreadIsNamedInThreeDimensions) {
  launch(one_fails, {{2, 3}, {8, 4, 2}}, data);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 ",
                "block (1,2,0), thread (0,3,1); 8 threads failed", "2x3 blocks of 8x4x2 threads");
}

TEST_F(Faults, OneThatHasArrivedIsThrownWithoutAWaitOfOurs) {
  launch(write_at<int>, {1, 1}, data, 5);
  throw_on_error(cudaDeviceSynchronize());
  EXPECT_EQ(caught([] { throw_if_faulted(); }).index(), 5);
  throw_if_faulted();

  launch(write_at<int>, {1, 1}, data, 6);
  throw_on_error(cudaDeviceSynchronize());
  EXPECT_EQ(caught([&] { launch(write_at<int>, {1, 1}, data, 3); }).index(), 6);
  EXPECT_EQ(load(data, 3), 4);
}

TEST_F(Faults, ADownloadThatMeetsOneLeavesItsDestination) {
  std::vector<int> host(4, 9);
  launch(write_at<int>, {1, 1}, data, 4);
  EXPECT_EQ(caught([&] { download(host, data); }).kind(), errc::out_of_bounds);
  EXPECT_EQ(host, std::vector<int>(4, 9));
}

TEST_F(Faults, ThoseQueuedBehindOneAreListedInItsReport) {
  support::preload(write_at<int>, take_part);
  launch(support::dawdle<>, {1, 1});
  launch(write_at<int>, {1, 1}, data, 7);
  launch(take_part, {1, 1}, data);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 7", "then       out of bounds: elements 3 to 5",
                "2 launches failed");
}

TEST_F(Faults, ALoopOfFailingLaunchesThrowsOnce) {
  auto other = data.clone();
  const error e = caught([&] {
    for (int i = 0; i < 3000; ++i) launch(write_at<int>, {1, 1}, i % 2 == 0 ? data : other, 4);
    synchronize();
  });
  EXPECT_EQ(e.index(), 4);
  EXPECT_EQ(load(data), 1);
}

TEST_F(Faults, ThoseOfSeparateStreamsAreThrownSeparately) {
  const stream a, b;
  support::preload(write_at<int>);
  launch(support::dawdle<>, {1, 1});
  launch(write_at<int>, {1, 1, 0, a}, data.subspan(0, 2), 10);
  launch(write_at<int>, {1, 1, 0, b}, data.subspan(2, 2), 20);
  const auto first = caught_by_waiting().index();
  EXPECT_EQ(first + caught_by_waiting().index(), 30);
}

TEST(FaultsDeathTest, OneThatNobodyCollectsIsPrintedAtExit) {
  const auto forget = [] {
    device_buffer<int> data("forgotten", 1);
    write_at<int><<<1, 1>>>(data, 1);
    std::exit(0);
  };
  EXPECT_EXIT(forget(), testing::ExitedWithCode(1), "index 1 of \"forgotten\".*at exit");
}

}  // namespace
#endif

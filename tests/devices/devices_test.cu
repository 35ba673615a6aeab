// Programs that use two devices.
#include "support/driver.hpp"
#include "support/kernels.cuh"

#include <thread>

namespace {

using namespace cuguard;
using support::iota;

int current_device() {
  int device = -1;
  throw_on_error(cudaGetDevice(&device));
  return device;
}

template <class Body>
auto on_device_1(Body body) {
  struct restore {
    ~restore() { cudaSetDevice(0); }
  } const scope;
  throw_on_error(cudaSetDevice(1));
  return body();
}

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes{};
  throw_on_error(cudaPointerGetAttributes(&attributes, memory));
  return attributes;
}

/// Device 0 is current, and each test must leave it so.
class Devices : public testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    throw_on_error(cudaGetDeviceCount(&devices));
    if (devices < 2) GTEST_SKIP() << "needs two devices";
    remote = on_device_1([] { return to_device("remote", std::vector{5, 6, 7}); });
  }
  void TearDown() override { EXPECT_EQ(current_device(), 0); }

  device_buffer<int> remote;
};

TEST_F(Devices, AnOwnerIsClonedResizedAndFreedOnItsOwnDevice) {
  EXPECT_EQ(remote.device(), 1);
  EXPECT_EQ(remote.clone().device(), 1);
  remote.resize(2);
  EXPECT_EQ(to_vector(remote), (std::vector{5, 6}));

  const int* const memory = remote.data();
  EXPECT_EQ(attributes_of(memory).device, 1);
  remote.reset();
  EXPECT_EQ(attributes_of(memory).type, cudaMemoryTypeUnregistered);
}

TEST_F(Devices, ATransferFollowsTheKernelsOfItsMemorysDevice) {
  on_device_1([&] {
    launch(support::dawdle<>, {1, 1});
    launch(iota<int>, {1, 3}, remote);
  });
  EXPECT_EQ(to_vector(remote), (std::vector{0, 1, 2}));

  fill(remote, 1000);
  upload(remote.subspan(0, 1), std::vector{8});
  store(remote, 2, 9);
  EXPECT_EQ(to_vector(remote), (std::vector{8, 1000, 9}));
}

TEST_F(Devices, APeerCopyFollowsTheKernelThatWritesItsSource) {
  device_buffer<int> local("local", 3);
  copy(local, remote);
  EXPECT_EQ(to_vector(local), (std::vector{5, 6, 7}));

  launch(support::dawdle<>, {1, 1});
  launch(iota<int>, {1, 3}, local);
  copy(remote, local);
  EXPECT_EQ(to_vector(remote), (std::vector{0, 1, 2}));
}

// Catalogue row 35.
TEST_F(Devices, AKernelIsRefusedTheMemoryOfAnotherDevice) {
  const launch_config three{1, 3};
  EXPECT_REFUSED(launch(iota<int>, three, remote), wrong_device, "\"remote\"", "belongs to device 1",
                 "run on device 0");
  EXPECT_REFUSED(launch(iota<int>, three, remote.subspan(1, 2)), wrong_device, "\"remote\"");
}

TEST_F(Devices, WithPeerAccessAKernelUsesTheMemoryOfAnotherDevice) {
  int possible = 0;
  throw_on_error(cudaDeviceCanAccessPeer(&possible, 0, 1));
  if (possible == 0) GTEST_SKIP() << "device 0 cannot reach device 1";
  throw_on_error(cudaDeviceEnablePeerAccess(1, 0));
  launch(iota<int>, {1, 3}, remote);
  synchronize();
  throw_on_error(cudaDeviceDisablePeerAccess(1));
  EXPECT_EQ(to_vector(remote), (std::vector{0, 1, 2}));
}

TEST_F(Devices, AStreamOfAnotherDeviceServesBuffersAndTransfersButNoLaunch) {
  const stream s = on_device_1([] { return stream(non_blocking); });
  device_buffer<int> pooled("pooled", 3, s);
  EXPECT_EQ(pooled.device(), 1);
  copy_async(pooled, remote, s);
  EXPECT_EQ(to_vector(pooled, s), (std::vector{5, 6, 7}));
  EXPECT_REFUSED(launch(iota<int>, cover(3).on(s), pooled), wrong_device, "the stream", "cudaSetDevice(1)");
}

TEST_F(Devices, PooledMemoryIsCopiedBetweenDevices) {
  const stream s = on_device_1([] { return stream(); });
  device_buffer<int> pooled("pooled", 4, s);
  pitched_buffer<int> matrix(2, 2);
  device_buffer<int> partly_written(4);
  fill(partly_written.subspan(0, 3), 1);
  copy(pooled, partly_written, s);
  store(pooled, 3, 2, s);
  copy(matrix, pooled);
  EXPECT_EQ(to_vector(matrix), (std::vector{1, 1, 1, 2}));
}

TEST_F(Devices, PeerAccessExtendsToPooledMemory) {
  int possible = 0;
  throw_on_error(cudaDeviceCanAccessPeer(&possible, 0, 1));
  if (possible == 0) GTEST_SKIP() << "device 0 cannot reach device 1";
  const stream s = on_device_1([] { return stream(); });
  device_buffer<int> pooled("pooled", 3, s);
  s.synchronize();
  const launch_config three{1, 3};
  EXPECT_REFUSED(launch(iota<int>, three, pooled), wrong_device, "\"pooled\"");
  throw_on_error(cudaDeviceEnablePeerAccess(1, 0));
  launch(iota<int>, three, pooled);
  synchronize();
  EXPECT_NE(attributes_of(pooled.cspan().data()).devicePointer, nullptr);
  throw_on_error(cudaDeviceDisablePeerAccess(1));
  EXPECT_EQ(to_vector(pooled, s), (std::vector{0, 1, 2}));
}

TEST_F(Devices, AThreadWithoutAContextIsLeftWithoutOne) {
  std::thread([&] {
    EXPECT_EQ(load(remote, 1), 6);
    remote.resize(2);
    remote.reset();
    EXPECT_EQ(support::current_context(), nullptr);
    EXPECT_EQ(current_device(), 0);
  }).join();
}

TEST_F(Devices, AReportNamesTheDeviceOfTheKernel) {
  on_device_1([&] { launch(support::write_at<int>, {1, 1}, remote, 3); });
  EXPECT_REPORT(support::caught([&] { load(remote); }), out_of_bounds, "index 3 of \"remote\"", "device 1");

  on_device_1([&] { support::write_at<int><<<1, 1>>>(remote, 4); });
  EXPECT_REPORT(support::caught([&] { load(remote); }), out_of_bounds, "index 4 of \"remote\"", "device 1");
}

}  // namespace

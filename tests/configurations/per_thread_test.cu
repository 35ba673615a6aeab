// Compiled with per-thread default streams.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <thread>

namespace {

using namespace cuguard;

TEST(DefaultStream, IsPerThreadInThisFile) {
  EXPECT_EQ(stream_ref().get(), cudaStreamPerThread);
  EXPECT_EQ(stream_ref(cudaStream_t{}).get(), cudaStreamPerThread);
  EXPECT_EQ(cover(1).stream.get(), cudaStreamPerThread);
  EXPECT_EQ(launch_config(1, 1).stream.get(), cudaStreamPerThread);
}

TEST(DefaultStream, OrdersLibraryCallsAndChevronsOnEachThread) {
  const auto work = [] {
    device_buffer<int> a(3, stream_ref()), b(3);
    launch(support::dawdle<5>, {1, 1});
    support::iota<int><<<1, 3>>>(a);
    launch(support::assign<int>, cover(3), b, a);
    EXPECT_EQ(to_vector(b), (std::vector{0, 1, 2}));
  };
  std::thread other(work);
  work();
  other.join();

  device_buffer<int> data(1);
  launch(support::write_at<int>, {1, 1}, data, 1);
  EXPECT_REPORT(support::caught([&] { return load(data); }), out_of_bounds, "index 1");
}

}  // namespace

// Streams that nothing orders. On a GPU a slow kernel makes sure that the later use does start first.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <algorithm>
#include <utility>

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::entry;
using support::warnings_of;

class Order : public testing::Test {
 protected:
  Order() {
    support::preload(support::iota<int>, support::assign<int>);
    fill(data, 3);
    std::fill(host.begin(), host.end(), 0);
  }

  void delay(const stream& s) { launch(support::dawdle<>, {1, 1, 0, s}); }

  static constexpr std::size_t n = 1000;
  const stream first{non_blocking}, second{non_blocking};
  device_buffer<int> data{"data", n};
  device_buffer<int> other = to_device(std::vector<int>(n, 5));
  host_buffer<int> host{"host", n};
};

TEST_F(Order, Row44TheHostReadsDuringADownload) {
  delay(first);
  download_async(host.subspan(0, 500), data.subspan(0, 500), first);
  const std::string earlier = entry("earlier", __LINE__ - 1);
  host[500] = 1;
  EXPECT_REFUSED(std::as_const(host)[7], unordered, "index 7 of \"host\"", earlier,
                 "download_async writes it");
  EXPECT_REFUSED(*host.begin(), unordered, earlier);
  first.synchronize();
  EXPECT_EQ(host[7], 3);
}

TEST_F(Order, Row44TheHostWritesDuringAnUpload) {
  delay(first);
  upload_async(data, host, first);
  EXPECT_REFUSED(host[0] = 1, unordered, entry("earlier", __LINE__ - 1), "upload_async reads it");
  EXPECT_EQ(std::as_const(host)[0], 0);
}

TEST_F(Order, Row47TwoTransfersThrow) {
  delay(first);
  const int line = __LINE__;
  fill_async(data, 1, first);
  copy_async(other.subspan(0, 10), data.subspan(20, 10), second);
  EXPECT_REPORT(support::caught([&] { second.synchronize(); }), unordered, "elements 20 to 30 of \"data\"",
                entry("earlier", line + 1), entry("later", line + 2), "stream 0x", "record an event");
}

TEST_F(Order, Row47ARaceIsSeenAfterBothHaveFinished) {
  delay(first);
  for (int i = 0; i < 3; ++i) {
    copy_async(other, data, first);
    upload_async(data, host, second);
  }
  throw_on_error(cudaStreamSynchronize(second.get()));
  throw_on_error(cudaDeviceSynchronize());
  EXPECT_REPORT(support::caught_by_waiting(), unordered, "upload_async started on \"data\"");
}

TEST_F(Order, Row47AKernelOnlyWarns) {
  delay(first);
  const int line = __LINE__;
  const auto warnings = warnings_of([&] {
    launch(support::iota<int>, cover(n).on(first), data);
    download(host, data, second);
  });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], unordered,
                entry("earlier", line + 2) + ", kernel support::iota<int> may write it",
                entry("later", line + 3));
}

TEST_F(Order, Row48PooledMemoryIsFreedUnderAnotherStream) {
  const int line = __LINE__;
  const auto warnings = warnings_of([&] {
    device_buffer<int> pooled("pooled", n, first);
    fill(pooled, 9, first);
    delay(second);
    launch(support::assign<int>, cover(n).on(second), other, pooled);
    pooled.reset();
    device_buffer<int> successor(n, first);
    fill_async(successor, 0, first);
    first.synchronize();
    synchronize();
  });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_REPORT(warnings[0], unordered, "\"pooled\"", "was freed", entry("earlier", line + 5),
                entry("freed", line + 6));
  EXPECT_EQ(to_vector(other), std::vector<int>(n, 9));
}

}  // namespace
#endif

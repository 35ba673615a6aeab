#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <algorithm>
#include <optional>

namespace {

using namespace cuguard;

device_buffer<int> global_buffer;
host_buffer<int> global_pinned;
std::optional<stream> global_stream;
device_buffer<int> global_pooled;

void fill_globals_and_exit() {
  global_buffer = to_device(std::vector{1, 2, 3});
  global_pinned.resize(3);
  global_pooled = device_buffer<int>(3, global_stream.emplace());
  download_async(global_pinned, global_buffer, *global_stream);
  std::exit(0);
}

TEST(LifetimeDeathTest, Row39GlobalsDieAfterMain) {
  EXPECT_EXIT(fill_globals_and_exit(), testing::ExitedWithCode(0), "^$");
}

TEST(Lifetime, Row39AStreamDiesBeforeItsBuffer) {
  device_buffer<int> data;
  {
    const stream s;
    data = device_buffer<int>(4, s);
    launch(support::iota<int>, cover(4).on(s), data);
  }
  data.resize(2);
  EXPECT_EQ(to_vector(data), (std::vector{0, 1}));
}

constexpr std::size_t megabyte_of_ints = 1 << 18;

template <class Host>
void expect_upload_outlives() {
  const stream s(non_blocking);
  device_buffer<int> data(megabyte_of_ints);
  launch(support::dawdle<>, {1, 1, 0, s});
  {
    Host host(megabyte_of_ints);
    std::fill(host.begin(), host.end(), 7);
    upload_async(data, host, s);
  }
  Host successor(megabyte_of_ints);
  std::fill(successor.begin(), successor.end(), 8);
  EXPECT_EQ(to_vector(data, s), std::vector<int>(megabyte_of_ints, 7));
}

TEST(Lifetime, Row45AHostBufferDiesDuringItsUpload) { expect_upload_outlives<host_buffer<int>>(); }

TEST(Lifetime, Row45AVectorDiesDuringItsUpload) { expect_upload_outlives<std::vector<int>>(); }

TEST(Lifetime, Row46ABlockingUploadHasArrivedOnReturn) {
  const stream s(non_blocking);
  device_buffer<int> in(megabyte_of_ints), out(megabyte_of_ints);
  for (int round = 0; round < 5; ++round) {
    const std::vector<int> host(megabyte_of_ints, round);
    upload(in, host);
    launch(support::assign<int>, cover(out.size()).on(s), out, in);
    ASSERT_EQ(to_vector(out, s), host);
  }
}

}  // namespace

#include "support/expect.hpp"

namespace {

using namespace cuguard;

static_assert(std::is_convertible_v<cudaStream_t, stream_ref> && std::is_convertible_v<stream&, stream_ref>);
static_assert(!std::is_convertible_v<int, stream_ref> && !std::is_convertible_v<std::nullptr_t, stream_ref>);

TEST(Streams, TheyBlockUnlessAskedNotTo) {
  const auto flags = [](const stream& s) {
    unsigned value = 0;
    throw_on_error(cudaStreamGetFlags(s.get(), &value));
    return value;
  };
  EXPECT_EQ(flags(stream()), unsigned{cudaStreamDefault});
  EXPECT_EQ(flags(stream(non_blocking)), unsigned{cudaStreamNonBlocking});
  EXPECT_EQ(stream_ref().get(), cudaStreamLegacy);
}

TEST(Streams, AnEventOrdersTwoOfThem) {
  const stream writer(non_blocking), reader(non_blocking);
  device_buffer<int> data(1000);
  event start, written;
  EXPECT_TRUE(written.ready());
  start.record(writer);
  fill_async(data, 3, writer);
  written.record(writer);
  reader.wait(written);
  EXPECT_EQ(to_vector(data, reader), std::vector<int>(1000, 3));
  EXPECT_TRUE(written.ready());
  EXPECT_GE(elapsed_ms(start, written), 0.0F);
}

TEST(Streams, OneThatWasMovedFromIsRefused) {
  stream a;
  const stream b = std::move(a);
  EXPECT_REFUSED(a.synchronize(), unallocated, "moved from");  // NOLINT(bugprone-use-after-move)
}

TEST(Errors, ThrowOnErrorKeepsTheStatusAndClearsTheLastError) {
  const error e = support::caught([] { throw_on_error(cudaSetDevice(-1)); });
  EXPECT_REPORT(e, cuda, "cudaErrorInvalidDevice", support::entry("at", __LINE__ - 1));
  EXPECT_EQ(e.status(), cudaErrorInvalidDevice);
  EXPECT_FALSE(e.context_lost());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace

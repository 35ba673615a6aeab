// CUGUARD_TRACKING=off. The library reads it once, so each test has a process of its own.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <cstdlib>

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using support::caught_by_waiting;

template <class Body>
void expect_passes_with(const char* setting, Body body, const char* output = "^$") {
  const auto run = [&] {
    setenv("CUGUARD_TRACKING", setting, 1);
    setenv("CUGUARD_EMULATOR_CHECKS", "off", 1);
    body();
    synchronize();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), output);
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  throw_on_error(cudaMemGetInfo(&free, &total));
  return free;
}

TEST(TrackingOffDeathTest, KeepsTheBoundsChecksAndTheirReports) {
  expect_passes_with("off", [] {
    device_buffer<int> x("x", 4);
    launch(support::write_at<int>, {1, 1}, x, 4);
    const std::string launched = support::entry("launched", __LINE__ - 1);
    EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 4 of \"x\"", support::write_at_place(),
                  launched);
    support::write_at<int><<<1, 1>>>(x, -1);
    EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index -1 of \"x\"");
    host_buffer<int> h("h", 2);
    EXPECT_REFUSED(h[2] = 0, out_of_bounds, "index 2 of \"h\"");
  });
}

TEST(TrackingOffDeathTest, DoesNotKnowWhatIsWritten) {
  expect_passes_with("off", [] {
    const stream queue;
    device_buffer<int> never_written(8, queue);
    device_buffer<int> out(8);
    never_written.reserve(16);
    never_written.resize(4);
    never_written.resize(8);
    launch(support::assign<int>, {1, 8, 0, queue}, out, never_written);
    launch(support::assign<int>, {1, 8, 0, queue}, out, borrow("b", never_written.data(), 8, unwritten));
    EXPECT_TRUE(support::warnings_of([&] { (void)to_vector(never_written, queue); }).empty());
  });
}

TEST(TrackingOffDeathTest, TakesNoMemoryForAShadow) {
  expect_passes_with("off", [] {
    constexpr std::size_t bytes = std::size_t{32} << 20;
    synchronize();
    const std::size_t before = free_bytes();
    const device_buffer<char> x(bytes);
    EXPECT_LT(before - free_bytes(), bytes + bytes / 4);
  });
}

TEST(TrackingOffDeathTest, IsNotMeantByAnyOtherValue) {
  const auto reads_unwritten = [] {
    const device_buffer<int> never_written(1);
    device_buffer<int> out(1);
    launch(support::assign<int>, {1, 1}, out, never_written);
    EXPECT_REPORT(caught_by_waiting(), uninitialized, "index 0");
  };
  expect_passes_with("0", reads_unwritten, "CUGUARD_TRACKING.*on or off");
}

}  // namespace
#endif

#include "support/expect.hpp"

namespace {

using namespace cuguard;

TEST(MemoryUsage, ListsWhatIsAliveAndRemembersThePeak) {
  const memory_usage before = live_allocations();
  const int line = __LINE__;
  const device_buffer<double> weights("weights", 1 << 20);
  const host_buffer<char> staging(10);
  device_buffer<char>(before.peak_device_bytes + 1).reset();

  const memory_usage usage = live_allocations();
  ASSERT_EQ(usage.allocations.size(), before.allocations.size() + 2);
  EXPECT_EQ(usage.device_bytes, before.device_bytes + weights.size_bytes());
  EXPECT_EQ(usage.peak_device_bytes, usage.device_bytes + before.peak_device_bytes + 1);
  const allocation_info& largest = usage.allocations.front();
  EXPECT_EQ(largest.name, "weights");
  EXPECT_EQ(largest.size, 1U << 20);
  EXPECT_EQ(largest.device, 0);
  EXPECT_EQ(largest.line, line + 1);
  EXPECT_NE(to_string(usage).find("unnamed, 10 bytes on the host, from " + support::place(line + 2)),
            std::string::npos);
}

TEST(MemoryUsage, OutOfMemoryNamesTheLargest) {
  const device_buffer<char> small("small", 10), large("large", 1 << 20);
  try {
    const device_buffer<char> huge(1ULL << 50);
    FAIL() << "allocated a petabyte";
  } catch (const out_of_memory& e) {
    EXPECT_TRUE(support::says(e, {"largest    \"large\" (1048576 x char)", support::place(__LINE__ - 5)}));
  }
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  throw_on_error(cudaMemGetInfo(&free, &total));
  return free;
}

TEST(MemoryUsage, TheShadowIsAQuarterAndGoesOnceAllIsWritten) {
#ifndef CUGUARD_EMULATOR
  GTEST_SKIP() << "other processes change what is free on a GPU";
#endif
  constexpr std::size_t bytes = 16 << 20;
  device_buffer<char>(1).reset();
  const std::size_t before = free_bytes();
  device_buffer<char> data(bytes);
  EXPECT_EQ(before - free_bytes(), bytes + bytes / 4);
  fill(data.subspan(0, 100), 1);
  fill(data.subspan(100, bytes - 100), 1);
  synchronize();
  EXPECT_EQ(before - free_bytes(), bytes);
}

#ifdef CUGUARD_EMULATOR
TEST(MemoryUsageDeathTest, ShadowsGiveWayToTheProgramsOwnMemory) {
  const auto fill_the_device = [] {
    const device_buffer<char> a(30 << 20), b(20 << 20), c(12 << 20);
    std::exit(a && b && c ? 0 : 1);
  };
  setenv("CUGUARD_EMULATOR_MEMORY_MB", "64", 1);
  EXPECT_EXIT(fill_the_device(), testing::ExitedWithCode(0), "^$");
  unsetenv("CUGUARD_EMULATOR_MEMORY_MB");
}
#endif

}  // namespace

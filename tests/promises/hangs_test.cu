// A fault never hangs the program for good, and a report that has cost the context says so.
#include "support/expect.hpp"
#include "support/kernels.cuh"
#include "support/unseen.hpp"

#include <cstdlib>
#include <thread>

#if CUGUARD_CHECKS
namespace {

using namespace cuguard;
using testing::ExitedWithCode;

__device__ unsigned arrived;

/// A counted barrier, which on a GPU gives up after some twenty seconds.
__global__ void meet_after_writing(device_span<int> out) {
  out[blockIdx.x] = 1;
  atomicAdd(&arrived, 1);
#ifdef CUGUARD_EMULATOR
  constexpr long long turns = 1LL << 40;
#else
  constexpr long long turns = 100'000;
#endif
  for (long long i = 0; i < turns && atomicAdd(&arrived, 0) < gridDim.x; ++i) __nanosleep(200'000);
}

template <class Wait>
void hang(Wait wait) {
  setenv("CUGUARD_HANG_SECONDS", "1", 1);
  device_buffer<int> out("out", 3);
  launch(meet_after_writing, {4, 1}, out);
  wait();
  std::exit(0);
}

constexpr const char* ended = "index 3 of \"out\".*still busy 1 s after this fault";

TEST(HangsDeathTest, InAWaitOfOurs) {
  EXPECT_EXIT(hang([] { synchronize(); }), ExitedWithCode(1), ended);
}

TEST(HangsDeathTest, InARawWait) { EXPECT_EXIT(hang(cudaDeviceSynchronize), ExitedWithCode(1), ended); }

#ifndef CUGUARD_EMULATOR
TEST(HangsDeathTest, InADestructorWhileTheFaultIsBeingThrown) {
  const auto poll = [] {
    for (int i = 0; i < 100'000'000; ++i) throw_if_faulted();
  };
  EXPECT_EXIT(hang(poll), ExitedWithCode(1), ended);
}

TEST(HangsDeathTest, ExitDoesNotWaitForAKernelWithoutEnd) {
  const auto leave = [] {
    auto* const never_freed = new device_buffer<int>("out", 3);
    launch(meet_after_writing, {4, 1}, *never_freed);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), ExitedWithCode(1), "index 3 of \"out\".*at exit");
}
#endif

TEST(HangsDeathTest, AFaultThatIsMerelyCollectedLateIsThrown) {
  const auto dally = [] {
    setenv("CUGUARD_HANG_SECONDS", "1", 1);
    device_buffer<int> out(3);
    launch(support::write_at<int>, {1, 1}, out, 3);
    cudaDeviceSynchronize();
    std::this_thread::sleep_for(std::chrono::seconds(2));
    std::exit(support::caught_by_waiting().index() == 3 ? 0 : 2);
  };
  EXPECT_EXIT(dally(), ExitedWithCode(0), "^$");
}

/// Exits with 0 if the report and the runtime agree that the context is lost.
[[noreturn]] void expect_lost(const error& e) {
  std::fputs(e.what(), stderr);
  std::exit(e.context_lost() && cudaDeviceSynchronize() != cudaSuccess ? 0 : 2);
}

TEST(HangsDeathTest, TrappingEndsTheKernelAtOnce) {
  const auto trap = [] {
    setenv("CUGUARD_ON_FAULT", "trap", 1);
    device_buffer<int> out("out", 3);
    launch(meet_after_writing, {4, 1}, out);
    expect_lost(support::caught_by_waiting());
  };
  EXPECT_EXIT(trap(), ExitedWithCode(0), "index 3 of \"out\".*launched.*the thread trapped");
}

UNSEEN __global__ void crash(int* nowhere) { *nowhere = 1; }

TEST(HangsDeathTest, AFaultThatACrashFollowedSaysThatTheContextIsLost) {
  const auto run = [] {
    device_buffer<int> out("out", 3);
    launch(support::write_at<int>, {1, 1}, out, 3);
    crash<<<1, 1>>>(reinterpret_cast<int*>(64));  // UndefinedBehaviorSanitizer would stop at a null one.
    expect_lost(support::caught_by_waiting());
  };
  EXPECT_EXIT(run(), ExitedWithCode(0), "index 3 of \"out\".*lost since, to cudaErrorIllegalAddress");
}

}  // namespace
#endif

// Threads that wait for each other, where a card would hang or is free to do anything.
#include <cooperative_groups.h>
#include <sys/resource.h>

#include <chrono>
#include <ctime>
#include <thread>

#include "device_ints.hpp"

namespace {

constexpr unsigned all_lanes = 0xffffffff;

// The errors last until the process ends, and the limit is read once, so these run in a new process.
template <class Launch>
void expect_outcome(Launch launch, cudaError_t status, const char* report) {
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  const auto run = [&] {
    setenv("CUGUARD_EMULATOR_SPIN_SECONDS", "0.3", 1);
    const device_ints memory(64);
    launch(memory);
    _Exit(cudaDeviceSynchronize() == status ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), report);
}

__global__ void shuffle_in_half_a_warp(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(all_lanes, 1, 0);
  __syncthreads();
}

TEST(Waiting, ADeadlockIsReportedWithEveryPlace) {
  expect_outcome([](int* out) { shuffle_in_half_a_warp<<<2, 64>>>(out); }, cudaErrorLaunchTimeout,
                 "deadlock.*waiting_test.cu:[0-9]+, in a shuffle with mask 0xffffffff: 16 threads.*"
                 "waiting_test.cu:[0-9]+, at a barrier: 48 threads");
}

__global__ void shuffle(int* out, unsigned mask, int width) {
  out[threadIdx.x] = __shfl_down_sync(mask, 1, 1, width);
}

TEST(Waiting, AnUndefinedShuffleIsReported) {
  expect_outcome([](int* out) { shuffle<<<1, 32>>>(out, 0xffff, 32); }, cudaErrorIllegalInstruction,
                 "leaves out its own lane.*waiting_test.cu.*16,0,0");
  expect_outcome([](int* out) { shuffle<<<1, 32>>>(out, all_lanes, 12); }, cudaErrorIllegalInstruction,
                 "width");
}

TEST(Waiting, AShuffleFromAnAbsentLaneGivesNothingPlausible) {
  const device_ints out(2);
  shuffle<<<1, 2>>>(out, all_lanes, 32);
  EXPECT_EQ(out.read(), (ints{1, 0x7ffd7ffd}));
}

__device__ int active_lanes() { return static_cast<int>(__activemask()); }

__global__ void diverge(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = active_lanes();
  } else {
    atomicAdd(&out[threadIdx.x], active_lanes());
  }
}

TEST(Waiting, LanesInTheOtherBranchAreNotActive) {
  const device_ints out(4);
  diverge<<<1, 4>>>(out);
  EXPECT_EQ(out.read(), (ints{0b0101, 0b1010, 0b0101, 0b1010}));
}

__global__ void spin_with_activemask(int* flag) {
  if (threadIdx.x < 2) {
    while (atomicAdd(flag, 0) == 0) __activemask();
  } else {
    atomicExch(flag, static_cast<int>(__activemask()));
  }
}

TEST(Waiting, LanesThatSpinDoNotStarveTheOtherBranch) {
  const device_ints flag(1);
  spin_with_activemask<<<1, 4>>>(flag);
  EXPECT_EQ(flag.read(), ints{0b1100});
}

__global__ void wait_for_flag(int* flag) {
  if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) __nanosleep(10);
  }
  __syncthreads();
}

__global__ void poll_together(int* flag) {
  while (__syncthreads_or(threadIdx.x == 0 && atomicAdd(flag, 0) != 0) == 0) {
  }
}

TEST(Waiting, AnEndlessSpinIsReported) {
  expect_outcome([](int* flag) { wait_for_flag<<<3, 64>>>(flag); }, cudaErrorLaunchTimeout,
                 "endless spin.*waiting_test.cu:[0-9]+, at a barrier: 189 threads");
  expect_outcome([](int* flag) { poll_together<<<2, 64>>>(flag); }, cudaErrorLaunchTimeout, "endless spin");
}

TEST(Waiting, AGridTooLargeToMeetIsReported) {
  expect_outcome([](int* flag) { wait_for_flag<<<20, 1024>>>(flag); }, cudaErrorLaunchTimeout,
                 "unstarted  4 blocks");
}

__global__ void meet_in_grid(unsigned blocks) {
  if (blockIdx.x < blocks) cooperative_groups::this_grid().sync();
}

__global__ void poll_with_the_grid(int* flag) {
  while (atomicAdd(flag, 0) == 0) cooperative_groups::this_grid().sync();
}

template <class Argument>
void launch_cooperatively(void (*kernel)(Argument), Argument argument) {
  void* arguments[] = {static_cast<void*>(&argument)};
  cudaLaunchCooperativeKernel(kernel, 3, 8, arguments);
}

TEST(Waiting, AGridBarrierThatCannotOpenIsReported) {
  expect_outcome([](int*) { meet_in_grid<<<3, 8>>>(3); }, cudaErrorLaunchFailure,
                 "not launched with cudaLaunchCooperativeKernel.*waiting_test.cu");
  expect_outcome([](int*) { launch_cooperatively(meet_in_grid, 2U); }, cudaErrorLaunchTimeout,
                 "1 of a grid's 3 blocks ended.*waiting_test.cu:[0-9]+, at a grid barrier: 16 threads");
}

TEST(Waiting, AnEndlessSpinThroughGridBarriersIsReported) {
  expect_outcome([](int* flag) { launch_cooperatively(poll_with_the_grid, flag); }, cudaErrorLaunchTimeout,
                 "endless spin");
}

__global__ void meet_in_half_a_tile() {
  const auto tile = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  if (threadIdx.x < 32) tile.sync();
}

TEST(Waiting, AWideTileThatCannotMeetIsReported) {
  expect_outcome([](int*) { meet_in_half_a_tile<<<1, 64>>>(); }, cudaErrorLaunchTimeout,
                 "deadlock.*in a tile of several warps: 32 threads");
}

__global__ void wait_for_last_block(volatile int* flag) {
  if (blockIdx.x == gridDim.x - 1) *flag = 1;
  if (threadIdx.x == 0) {
    while (*flag == 0) continue;
  }
  __syncthreads();
}

TEST(Waiting, AGridThatTheDeviceCanHoldRunsAtOnce) {
  int blocks = 0, threads = 0;
  ASSERT_EQ(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, wait_for_last_block), cudaSuccess);
  const device_ints flag(1);
  wait_for_last_block<<<static_cast<unsigned>(blocks), static_cast<unsigned>(threads)>>>(flag);
  EXPECT_EQ(flag.read(), ints{1});
}

__device__ int global_count;

// These look like spins, and go on until the host has seen them outlast the limit.
__global__ void count_in_register(int* stop, int* out) {
  int count = 0;
  while (atomicAdd(stop, 0) == 0) ++count;
  *out = count;
}

__global__ void count_in_memory(int* stop, int* count) {
  while (atomicAdd(stop, 0) == 0) atomicAdd(count ? count : &global_count, 1);
}

void run_for_a_second(void (*kernel)(int*, int*), int* argument) {
  int* stop = nullptr;
  cudaMallocHost(&stop, sizeof(int));
  *stop = 0;
  kernel<<<1, 1>>>(stop, argument);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (std::chrono::steady_clock::now() < end) cudaStreamQuery(nullptr);
  *stop = 1;
}

TEST(Waiting, ALongLoopIsNotTakenForAnEndlessSpin) {
  expect_outcome([](int* out) { run_for_a_second(count_in_register, out); }, cudaSuccess, "");
  expect_outcome([](int* out) { run_for_a_second(count_in_memory, out); }, cudaSuccess, "");
  expect_outcome([](int*) { run_for_a_second(count_in_memory, nullptr); }, cudaSuccess, "");
}

TEST(Waiting, ASpinThatCountsItsTurnsGetsAWarning) {
  const auto run = [](int* out) {
    setenv("CUGUARD_EMULATOR_SPIN_SECONDS", "0.01", 1);
    run_for_a_second(count_in_register, out);
  };
  expect_outcome(run, cudaSuccess, "looped for a long time without changing memory.*spinning");
}

__global__ void wait_in_counted_loop(const int* flag) {
  for (int done = 0; done < 1; done += *flag) asm volatile("" ::: "memory");
}

TEST(Waiting, ALoopThatNeverLetsOthersRunGetsAWarning) {
  const auto run = [](int* flag) {
    setenv("CUGUARD_EMULATOR_SPIN_SECONDS", "0.01", 1);
    std::thread([] {
      for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 2;)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      _Exit(0);
    }).detach();
    wait_in_counted_loop<<<1, 1>>>(flag);
  };
  expect_outcome(run, cudaErrorUnknown, "one block of kernel wait_in_counted_loop has run for 0.08 seconds");
}

__global__ void count_warps(int* total) {
  const int lanes = __reduce_add_sync(all_lanes, 1);
  if (__syncthreads_and(lanes == 32) != 0 && threadIdx.x == 0) atomicAdd(total, 1);
}

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Waiting, MemoryDoesNotGrowWithTheGrid) {
  const device_ints total(1);
  count_warps<<<1000, 32>>>(total);
  EXPECT_EQ(total.read(), ints{1000});
  const long before = peak_kilobytes();
  count_warps<<<20000, 32>>>(total);
  EXPECT_EQ(total.read(), ints{21000});
  EXPECT_LT(peak_kilobytes() - before, 4 * 1024);
}

}  // namespace

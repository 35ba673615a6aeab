// Races between the threads of one launch, and accesses that are no race although nothing orders them.
#include "accesses/fixture.hpp"

namespace accesses {
namespace {

using Races = watched;
using NotRaces = watched;

__global__ void increment(int* total, bool is_atomic) {
  if (is_atomic) {
    atomicAdd(total, 1);
  } else {
    *total += 1;  // [increment]
  }
}

TEST_F(Races, BlocksRaceInGlobalMemoryAndTheLineWarnsOnce) {
  int* total = nullptr;
  ASSERT_EQ(cudaMalloc(&total, 4), cudaSuccess);  // [malloc]
  cudaMemset(total, 0, 4);
  increment<<<2, 1>>>(total, true);
  EXPECT_TRUE(nothing_is_found());

  increment<<<2, 1>>>(total, false);  // [launch]
  EXPECT_REPORT(only_warning(), data_race, "two threads use byte 0 of an allocation of 4 bytes",
                entry("write", "increment"), entry("read", "increment"), "block (0,0,0)", "block (1,0,0)",
                entry("launched", "launch") + ", kernel accesses::increment, 2 blocks of 1 thread",
                entry("allocated", "malloc"));
  increment<<<2, 1>>>(total, false);
  EXPECT_TRUE(nothing_is_found());
  cudaFree(total);
}

__global__ void add_to(int* total) {
  *total += 1;  // [both]
}

TEST_F(Races, OneLineWarnsOnceForEachKind) {
  const raw<int> total(1, contents::unwritten);
  add_to<<<1, 2>>>(total);
  const auto warnings = warnings_by_waiting();
  ASSERT_EQ(warnings.size(), 2u) << text_of(warnings);
  const bool race_is_first = warnings[0].kind() == cuguard::errc::data_race;
  EXPECT_REPORT(warnings[race_is_first ? 0 : 1], data_race, entry("write", "both"));
  EXPECT_REPORT(warnings[race_is_first ? 1 : 0], uninitialized, entry("at", "both"));
}

__global__ void rotate(cuguard::device_span<unsigned> values, bool waits) {
  const unsigned next = values[(threadIdx.x + 1) % 64];  // [view read]
  if (waits) __syncthreads();
  values[threadIdx.x] = next + threadIdx.x + 1;  // [view write]
}

TEST_F(Races, ARaceThroughAViewNamesTheLinesOfTheUser) {
  cuguard::device_buffer<unsigned> values(64);
  cuguard::fill(values, 0u);
  cuguard::launch(rotate, {1, 64}, values, true);
  EXPECT_TRUE(nothing_is_found());
  cuguard::launch(rotate, {1, 64}, values, false);  // [launch]
  EXPECT_REPORT(only_warning(), data_race, entry("write", "view write"), entry("read", "view read"),
                entry("launched", "launch"));
}

__global__ void wait_in_halves(int* out, unsigned half) {
  if (threadIdx.x < half) {
    out[threadIdx.x] = 1;
    __syncthreads();  // [low]
  } else {
    __syncthreads();  // [high]
    out[threadIdx.x] = 2;
  }
}

TEST_F(Races, ThreadsThatWaitAtDifferentBarriersWarn) {
  const raw<int> out(64);
  wait_in_halves<<<1, 64>>>(out, 64);
  EXPECT_TRUE(nothing_is_found());
  wait_in_halves<<<1, 64>>>(out, 32);  // [launch]
  EXPECT_REPORT(only_warning(), data_race, "divergent barrier", marked("low") + ", block",
                marked("high") + ", block", entry("launched", "launch"));
}

__global__ void leave_early(int* out) {
  if (threadIdx.x >= 40) return;
  __syncthreads();
  out[threadIdx.x] = 1;
}

TEST_F(NotRaces, ThreadsThatHaveReturnedNeedNotReachABarrier) {
  const raw<int> out(40);
  leave_early<<<1, 64>>>(out);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(39), 1);
}

__global__ void signal(int* flag, int* seen, bool reads_volatile) {
  if (threadIdx.x == 0) {
    *static_cast<volatile int*>(flag) = 1;  // [signal]
  } else if (threadIdx.x == 32 && reads_volatile) {
    seen[0] = *static_cast<volatile int*>(flag);
  } else if (threadIdx.x == 32) {
    seen[1] = *flag;  // [plain]
  } else if (threadIdx.x == 64) {
    atomicAdd(seen + 2, *static_cast<volatile int*>(flag));
  }
}

TEST_F(NotRaces, TwoVolatileAccessesButNotOne) {
  const raw<int> flags(2), seen(3);
  signal<<<1, 96>>>(flags, seen, true);
  EXPECT_TRUE(nothing_is_found());
  signal<<<1, 96>>>(flags + 1, seen, false);
  EXPECT_REPORT(only_warning(), data_race, "byte 4 of", entry("write", "signal"), entry("read", "plain"));
}

__global__ void increment_volatile(volatile int* total) {
  if (threadIdx.x % 32 == 0) *total = *total + 1;  // [volatile]
}

TEST_F(Races, AVolatileUpdateBySeveralWarpsIsOne) {
  const raw<int> total(1);
  increment_volatile<<<1, 32>>>(total);
  EXPECT_TRUE(nothing_is_found());
  increment_volatile<<<1, 64>>>(total);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "volatile"),
                "volatile does not make an update atomic");
}

__global__ void store_each(unsigned* out, unsigned step) {
  *out = 1 + threadIdx.x * step;  // [store]
}

TEST_F(NotRaces, StoresOfTheSameValueButNotOfDifferentOnes) {
  const raw<unsigned> out(1);
  store_each<<<2, 64>>>(out, 0);
  EXPECT_TRUE(nothing_is_found());
  store_each<<<1, 64>>>(out, 1);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "store"), "the threads store different values");
}

__global__ void store_and_read(int* cell, int value, int* out) {
  if (threadIdx.x == 0) *cell = value;  // [overwrite]
  if (threadIdx.x == 32) *out = *cell;  // [reader]
}

TEST_F(NotRaces, AReadAndAStoreThatChangesNothing) {
  const raw<int> cell(1), out(1);
  store_and_read<<<1, 64>>>(cell, 0, out);
  EXPECT_TRUE(nothing_is_found());
  store_and_read<<<1, 64>>>(cell, 1, out);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "overwrite") + ", block (0,0,0), thread (0,0,0)",
                entry("read", "reader") + ", block (0,0,0), thread (32,0,0)");
}

__global__ void clear_and_count(int* total, bool waits) {
  if (threadIdx.x == 0) *total = 0;  // [clear]
  if (waits) __syncthreads();
  if (threadIdx.x == 32) atomicAdd(total, 1);  // [add]
}

TEST_F(Races, AStoreThatChangesNothingRacesWithAnAtomic) {
  const raw<int> totals(2);
  clear_and_count<<<1, 64>>>(totals, true);
  EXPECT_TRUE(nothing_is_found());
  clear_and_count<<<1, 64>>>(totals + 1, false);
  EXPECT_REPORT(only_warning(), data_race, marked("clear") + ", block", marked("add") + ", block");
}

__global__ void store_two(int* cell, int second) {
  if (threadIdx.x == 0) *cell = 0;        // [same]
  if (threadIdx.x == 32) *cell = second;  // [other]
}

TEST_F(Races, AStoreThatChangesNothingRacesWithOneThatDoes) {
  const raw<int> cell(1);
  store_two<<<1, 64>>>(cell, 0);
  EXPECT_TRUE(nothing_is_found());
  store_two<<<1, 64>>>(cell, 5);
  EXPECT_REPORT(only_warning(), data_race, entry("write", "same"), entry("write", "other"));
}

__global__ void raise_maximum(unsigned* largest, unsigned* seen, bool reads_again) {
  const unsigned mine = threadIdx.x % 50;
  if (*largest < mine) atomicMax(largest, mine);  // [maximum]
  if (reads_again) seen[threadIdx.x] = *largest;  // [again]
}

TEST_F(NotRaces, ALookBeforeAnAtomicButNoOtherRead) {
  const raw<unsigned> largest(2), seen(64);
  raise_maximum<<<2, 64>>>(largest, seen, false);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(largest.load(), 49u);
  raise_maximum<<<1, 64>>>(largest + 1, seen, true);
  EXPECT_REPORT(only_warning(), data_race, marked("maximum") + ", block", entry("read", "again"));
}

__global__ void store_bytes(unsigned char* out, unsigned threads_per_byte) {
  out[threadIdx.x / threads_per_byte + 1] = static_cast<unsigned char>(threadIdx.x + 1);  // [byte]
}

TEST_F(NotRaces, DifferentBytesOfOneWord) {
  const raw<unsigned char> out(4);
  store_bytes<<<1, 3>>>(out, 1);
  EXPECT_TRUE(nothing_is_found());
  store_bytes<<<1, 2>>>(out + 1, 2);
  EXPECT_REPORT(only_warning(), data_race, "byte 2 of an allocation of 4 bytes", entry("write", "byte"));
}

}  // namespace
}  // namespace accesses

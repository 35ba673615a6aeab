// Accesses through pointers that leave their allocation, or never had one.
#include "accesses/fixture.hpp"

#include <cstdio>
#include <cstdlib>

const char* library_source();
void number_in_library(int* out, unsigned threads);

namespace accesses {
namespace {

using Allocations = watched;
using Transfers = watched;
using WildPointers = watched;

__global__ void fill(float* out, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = 1;  // [fill]
}

__global__ void fetch(const int* in, std::ptrdiff_t index, int* out) {
  *out = in[index];  // [fetch]
}

TEST_F(Allocations, AWritePastTheEndNamesItsThreadsAndThreeLines) {
  float* data = nullptr;
  ASSERT_EQ(cudaMalloc(&data, 4000), cudaSuccess);  // [malloc]
  fill<<<4, 256>>>(data, 1000);
  EXPECT_TRUE(nothing_is_found());

  fill<<<4, 256>>>(data, 1024);  // [launch]
  const cuguard::error e = fault();
  EXPECT_REPORT(
      e, out_of_bounds, "write of 4 bytes at offset 4000 of an allocation of 4000 bytes",
      entry("at", "fill") + ", block (3,0,0), thread (232,0,0); 24 threads failed, at offsets 4000 to 4092",
      entry("launched", "launch") + ", kernel accesses::fill, 4 blocks of 256 threads, device 0",
      entry("allocated", "malloc"));
  EXPECT_EQ(e.index(), 4000);
  EXPECT_EQ(e.extent(), 4000u);
  EXPECT_FALSE(e.context_lost());
  cudaFree(data);
}

TEST_F(Allocations, AReadBeforeTheStartHasANegativeOffset) {
  const raw<int> in(10), out(1);
  fetch<<<1, 1>>>(in, 0, out);
  EXPECT_TRUE(nothing_is_found());
  fetch<<<1, 1>>>(in, -1, out);
  EXPECT_REPORT(fault(), out_of_bounds, "read of 4 bytes at offset -4 of an allocation of 40 bytes",
                entry("at", "fetch"));
}

TEST_F(Allocations, AnAccessThatEndsOutsideIsAFault) {
  const raw<char> eight(8), seven(7);
  const raw<int> out(1);
  fetch<<<1, 1>>>(reinterpret_cast<int*>(eight.get()), 1, out);
  EXPECT_TRUE(nothing_is_found());
  fetch<<<1, 1>>>(reinterpret_cast<int*>(seven.get()), 1, out);
  EXPECT_REPORT(fault(), out_of_bounds, "read of 4 bytes at offset 4 of an allocation of 7 bytes");
}

TEST_F(Allocations, ManagedMemoryHasBounds) {
  float* data = nullptr;
  ASSERT_EQ(cudaMallocManaged(&data, 40), cudaSuccess);  // [malloc]
  fill<<<1, 32>>>(data, 10);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(data[9], 1);
  fill<<<1, 32>>>(data, 11);
  EXPECT_REPORT(fault(), out_of_bounds, "at offset 40 of", "40 bytes", entry("at", "fill"),
                entry("allocated", "malloc"));
  cudaFree(data);
}

TEST_F(Allocations, PinnedMemoryHasBounds) {
  float* data = nullptr;
  ASSERT_EQ(cudaMallocHost(&data, 40), cudaSuccess);  // [malloc]
  fill<<<1, 32>>>(data, 10);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(data[9], 1);
  fill<<<1, 32>>>(data, 11);
  EXPECT_REPORT(fault(), out_of_bounds, "at offset 40 of", "40 bytes", entry("at", "fill"),
                entry("allocated", "malloc"));
  cudaFreeHost(data);
}

TEST_F(Allocations, AUseAfterFreeIsFoundOnceMemoryWasAllocatedAgain) {
  float* old = nullptr;
  ASSERT_EQ(cudaMalloc(&old, 128), cudaSuccess);  // [malloc]
  ASSERT_EQ(cudaFree(old), cudaSuccess);          // [free]
  const raw<float> fresh(32);
  fill<<<1, 32>>>(old, 32);  // [launch]
  EXPECT_REPORT(fault(), stale_view,
                "use after free: write of 4 bytes at offset 0 of an allocation of 128 bytes",
                entry("at", "fill"), "32 threads failed", entry("launched", "launch"),
                entry("allocated", "malloc"), entry("freed", "free"));
  EXPECT_EQ(fresh.load(), 0);

  fill<<<1, 32>>>(fresh, 32);
  EXPECT_TRUE(nothing_is_found());
}

__global__ void count_into(int* bins, int bin) {
  atomicAdd(&bins[bin], 1);  // [count]
}

TEST_F(Allocations, AnAtomicHasBounds) {
  const raw<int> bins(4);
  count_into<<<1, 8>>>(bins, 3);
  EXPECT_TRUE(nothing_is_found());
  count_into<<<1, 8>>>(bins, 4);
  EXPECT_REPORT(fault(), out_of_bounds, "atomic access of 4 bytes at offset 16", entry("at", "count"),
                "8 threads failed");
}

__global__ void use_heap(int index, int* out) {
  volatile int* const block = static_cast<int*>(malloc(16));
  block[index] = 7;  // [heap]
  *out = block[index];
  free(const_cast<int*>(block));
}

TEST_F(Allocations, MemoryFromMallocInAKernelHasBounds) {
  const raw<int> out(1);
  use_heap<<<1, 1>>>(3, out);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 7);
  use_heap<<<1, 1>>>(4, out);
  EXPECT_REPORT(fault(), out_of_bounds, "write of 4 bytes at offset 16", "16 bytes", entry("at", "heap"));
}

__global__ void add_neighbours(const int* in, int* out, int* done, int i) {
  const int value = in[i];  // [first]
  out[i] = value;           // [second]
  *done = 1;
}

TEST_F(Allocations, TheThreadCarriesOnAndEveryFailingLineIsListed) {
  const raw<int> in(4), out(4), done(1);
  add_neighbours<<<1, 1>>>(in, out, done, 4);
  EXPECT_REPORT(fault(), out_of_bounds, entry("at", "first"),
                entry("also", "second") + ": out of bounds: write of 4 bytes at offset 16");
  EXPECT_EQ(done.load(), 1);
}

__device__ void put(int* out, int index) {
  out[index] = 1;  // [put]
}

__global__ void put_two(int* out, int first, int second) {
  put(out, first);
  put(out, second);  // [call]
}

TEST_F(Allocations, AFaultInAHelperSaysWhereItWasCalledFrom) {
  const raw<int> out(4);
  put_two<<<1, 1>>>(out, 0, 3);
  EXPECT_TRUE(nothing_is_found());
  put_two<<<1, 1>>>(out, 0, 4);
  EXPECT_REPORT(fault(), out_of_bounds, entry("at", "put") + ", called from " + marked("call") + ", block");
}

TEST_F(Allocations, AKernelInASharedLibraryIsChecked) {
  const raw<int> out(8);
  number_in_library(out, 8);
  EXPECT_TRUE(nothing_is_found());
  number_in_library(out, 9);
  EXPECT_REPORT(fault(), out_of_bounds, "offset 32 of an allocation of 32 bytes",
                label("at") + marked_in(library_source(), "store") + ", block (0,0,0), thread (8,0,0)",
                label("launched") + marked_in(library_source(), "launch"), "kernel number");
}

// These lose the context, as on a card, so each has a process of its own.
template <class Launch>
void expect_fatal_fault(Launch launch, cuguard::errc kind, const std::vector<std::string>& phrases) {
  const auto check = [&] {
    launch();
    const cuguard::error e = fault();
    const testing::AssertionResult result = support::reports(e, kind, phrases);
    std::fprintf(stderr, "%s\nthe context is %s\n", result.message(), e.context_lost() ? "lost" : "alive");
    std::_Exit(result ? 0 : 1);
  };
  EXPECT_EXIT(check(), testing::ExitedWithCode(0), "the context is lost");
}

TEST_F(WildPointers, ANullPointerIsAFault) {
  const raw<int> in(4), out(1);
  fetch<<<1, 1>>>(in, 3, out);
  EXPECT_TRUE(nothing_is_found());
  expect_fatal_fault([&] { fetch<<<1, 1>>>(nullptr, 3, out); }, cuguard::errc::unallocated,
                     {"null pointer: read of 4 bytes at offset 12 from null", entry("at", "fetch")});
}

TEST_F(WildPointers, AHostPointerIsAFault) {
  const raw<int> out(1);
  const std::vector<int> host(4);
  expect_fatal_fault([&] { fetch<<<1, 1>>>(host.data(), 0, out); }, cuguard::errc::wrong_memory_space,
                     {"read of 4 bytes", "not device memory", entry("at", "fetch")});
}

TEST_F(WildPointers, AMisalignedPointerIsAFault) {
  const raw<char> bytes(16);
  const raw<int> out(1);
  fetch<<<1, 1>>>(reinterpret_cast<int*>(bytes + 4), 0, out);
  EXPECT_TRUE(nothing_is_found());
  expect_fatal_fault(
      [&] { fetch<<<1, 1>>>(reinterpret_cast<int*>(bytes + 2), 0, out); }, cuguard::errc::misaligned,
      {"offset 2 of an allocation of 16 bytes needs an alignment of 4 bytes", entry("at", "fetch")});
}

struct alignas(64) line_of_ints {
  int values[16];
};

__global__ void fetch_last(const line_of_ints* line, int* out) { *out = line->values[15]; }

TEST_F(WildPointers, NoAccessNeedsMoreThanSixteenBytesOfAlignment) {
  const raw<char> bytes(128);
  const raw<int> out(1);
  fetch_last<<<1, 1>>>(reinterpret_cast<line_of_ints*>(bytes + 16), out);
  EXPECT_TRUE(nothing_is_found());
}

TEST_F(WildPointers, AVeryFarIndexIsOutOfBounds) {
  const raw<int> in(4), out(1);
  expect_fatal_fault(
      [&] { fetch<<<1, 1>>>(in, std::ptrdiff_t{1} << 30, out); }, cuguard::errc::out_of_bounds,
      {"read of 4 bytes at offset 4294967296 of an allocation of 16 bytes", entry("at", "fetch")});
}

__global__ void sum_strided(const int* in, std::ptrdiff_t stride, int count, int* out) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += in[i * stride];  // [far]
  *out = sum;
}

TEST_F(WildPointers, AVeryLongStrideNamesTheAllocationWhereItBegan) {
  const raw<int> in(4), out(1);
  sum_strided<<<1, 1>>>(in, 3, 2, out);
  EXPECT_TRUE(nothing_is_found());
  expect_fatal_fault(
      [&] { sum_strided<<<1, 1>>>(in, std::ptrdiff_t{1} << 30, 2, out); }, cuguard::errc::out_of_bounds,
      {"read of 4 bytes at offset 4294967296 of an allocation of 16 bytes", entry("at", "far")});
}

struct list {
  const int* items;
};

__global__ void first_item(const list* from, int* out) {
  *out = from->items[0];  // [item]
}

TEST_F(WildPointers, AHostPointerInAStructInDeviceMemoryIsAFault) {
  const raw<list> copy(1);
  const raw<int> device(4), out(1);
  const std::vector<int> host(4);
  const auto launch_with = [&](list items) {
    cudaMemcpy(copy, &items, sizeof items, cudaMemcpyHostToDevice);
    first_item<<<1, 1>>>(copy, out);
  };
  launch_with({device});
  EXPECT_TRUE(nothing_is_found());
  expect_fatal_fault([&] { launch_with({host.data()}); }, cuguard::errc::wrong_memory_space,
                     {"read of 4 bytes", "not device memory", entry("at", "item")});
}

// The warning that comes with the call's error.
template <class Call>
cuguard::error refusal_of(Call call) {
  const auto warnings = support::warnings_of([&] {
    EXPECT_EQ(call(), cudaErrorInvalidValue);
    cudaGetLastError();
    cuguard::synchronize();
  });
  if (warnings.size() != 1) throw std::logic_error(text_of(warnings));
  return warnings.front();
}

TEST_F(Transfers, OneThatIsTooLongNamesTheAllocation) {
  const raw<int> values(4);
  EXPECT_EQ(cudaMemset(values + 1, 0, 12), cudaSuccess);
  EXPECT_TRUE(nothing_is_found());
  const auto warning = refusal_of([&] { return cudaMemset(values + 1, 0, 16); });  // [set]
  EXPECT_REPORT(warning, out_of_bounds, "a transfer of 16 bytes at offset 4 of an allocation of 16 bytes",
                entry("at", "set"));
}

__device__ int two_ints[2];

TEST_F(Transfers, OneBeyondASymbolBlamesNoAllocation) {
  const raw<int> unrelated(4);
  void* address = nullptr;
  ASSERT_EQ(cudaGetSymbolAddress(&address, two_ints), cudaSuccess);
  EXPECT_REPORT(refusal_of([&] { return cudaMemset(address, 0, 1000); }), out_of_bounds,
                "a transfer of 1000 bytes does not fit");
}

TEST_F(Transfers, OneWithSwappedArgumentsSaysSo) {
  const raw<int> device(1);
  int host = 0;
  EXPECT_REPORT(refusal_of([&] { return cudaMemcpy(&host, device, 4, cudaMemcpyHostToDevice); }),
                wrong_memory_space, "swapped");
}

}  // namespace
}  // namespace accesses

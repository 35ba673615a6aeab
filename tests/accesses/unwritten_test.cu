// Reads of memory that nothing wrote, or that another stream has yet to write.
#include "accesses/fixture.hpp"

namespace accesses {
namespace {

using Unwritten = watched;
using Streams = watched;

__global__ void fill(int* out) {
  out[threadIdx.x] = 1;  // [fill]
}

__global__ void copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // [copy]
}

TEST_F(Unwritten, AReadOfDeviceMemoryWarns) {
  int* in = nullptr;
  ASSERT_EQ(cudaMalloc(&in, 32), cudaSuccess);  // [malloc]
  const raw<int> out(8);
  fill<<<1, 6>>>(in);
  copy<<<1, 6>>>(in, out);
  EXPECT_TRUE(nothing_is_found());
  copy<<<1, 8>>>(in, out);  // [launch]
  EXPECT_REPORT(only_warning(), uninitialized,
                "read of 4 bytes at offset 24 of an allocation of 32 bytes, which nothing wrote",
                entry("at", "copy") + ", block (0,0,0), thread (6,0,0); 2 threads",
                entry("launched", "launch"), entry("allocated", "malloc"));
  cudaFree(in);
}

__global__ void accumulate(cuguard::device_span<int> sums, bool clears) {
  if (clears) sums[threadIdx.x] = 0;
  sums[threadIdx.x] += 1;  // [accumulate]
}

TEST_F(Unwritten, AReadThroughAMutableViewWarns) {
  cuguard::device_buffer<int> cleared(4), fresh(4);
  cuguard::launch(accumulate, {1, 4}, cleared, true);
  EXPECT_TRUE(nothing_is_found());
  cuguard::launch(accumulate, {1, 4}, fresh, false);
  EXPECT_REPORT(only_warning(), uninitialized, "read of 4 bytes at offset 0", entry("at", "accumulate"));
}

__global__ void count(int* total, bool exchanges) {
  if (exchanges) atomicExch(total, 0);
  atomicAdd(total, 1);  // [count]
}

TEST_F(Unwritten, AnAtomicWarnsUnlessItIsAnExchange) {
  const raw<int> totals(2, contents::unwritten);
  count<<<1, 1>>>(totals, true);
  EXPECT_TRUE(nothing_is_found());
  count<<<1, 1>>>(totals + 1, false);
  EXPECT_REPORT(only_warning(), uninitialized, "atomic update of 4 bytes at offset 4", entry("at", "count"));
}

TEST_F(Unwritten, ACopyToTheHostWarns) {
  const raw<int> data(8, contents::unwritten);
  int host[8];
  fill<<<1, 6>>>(data);
  cudaMemcpy(host, data, 24, cudaMemcpyDeviceToHost);
  EXPECT_TRUE(nothing_is_found());
  cudaMemcpy(host, data, 32, cudaMemcpyDeviceToHost);  // [download]
  EXPECT_REPORT(only_warning(), uninitialized,
                "a copy to the host reads 8 bytes that nothing wrote, from offset 24",
                entry("at", "download"));
}

struct padded {
  char tag;
  double value;
  short rank;
};

__global__ void set_members(padded* out) {
  out[threadIdx.x].tag = 'a';
  out[threadIdx.x].value = 2;
  out[threadIdx.x].rank = 3;
}

__global__ void copy_structs(const padded* in, padded* out) {
  out[threadIdx.x] = in[threadIdx.x];  // [struct]
}

TEST_F(Unwritten, ThePaddingOfAStructIsNotRead) {
  const raw<padded> in(4, contents::unwritten), out(4, contents::unwritten);
  padded host[3];
  set_members<<<1, 3>>>(in);
  copy_structs<<<1, 3>>>(in, out);
  cudaMemcpy(host, in, sizeof host, cudaMemcpyDeviceToHost);
  EXPECT_EQ(out.load(2).rank, 3);
  EXPECT_TRUE(nothing_is_found());
  copy_structs<<<1, 4>>>(in, out);
  EXPECT_REPORT(only_warning(), uninitialized, "at offset 72", entry("at", "struct"));
}

__global__ void count_in_shared(int* out, bool clears) {
  __shared__ int bin;
  if (clears && threadIdx.x == 0) bin = 0;
  __syncthreads();
  atomicAdd(&bin, 1);  // [bin]
  __syncthreads();
  if (threadIdx.x == 0) *out = 1;
}

TEST_F(Unwritten, AnAtomicOnSharedMemoryWarns) {
  const raw<int> out(1);
  count_in_shared<<<1, 8>>>(out, true);
  EXPECT_TRUE(nothing_is_found());
  count_in_shared<<<1, 8>>>(out, false);
  EXPECT_REPORT(only_warning(), uninitialized, "atomic update of 4 bytes", "\"bin\"", entry("at", "bin"));
}

__global__ void double_tile(float* out, unsigned written, unsigned stored) {
  __shared__ float tile[8];
  if (threadIdx.x < written) tile[threadIdx.x] = 1;
  __syncthreads();
  const float value = tile[7 - threadIdx.x] * 2;  // [tile]
  out[threadIdx.x] = 7 - threadIdx.x < stored ? value : 0;
}

TEST_F(Unwritten, AReadOfSharedMemoryWarnsOnlyIfGarbageIsStored) {
  const raw<float> out(8);
  double_tile<<<1, 8>>>(out, 8, 8);
  double_tile<<<1, 8>>>(out, 7, 7);
  EXPECT_TRUE(nothing_is_found());
  double_tile<<<1, 8>>>(out, 7, 8);
  EXPECT_REPORT(only_warning(), uninitialized, "read of 4 bytes at offset 28 of the shared array \"tile\"",
                entry("at", "tile"));
}

__global__ void scatter(int* out, bool sets) {
  __shared__ unsigned slots[2];
  if (sets) slots[1] = 3;
  __syncthreads();
  const unsigned slot = slots[1];  // [slot]
  out[slot < 4 ? slot : 4] = 1;    // [scatter]
}

TEST_F(Unwritten, AReadOfSharedMemoryWarnsIfTheLaunchFaults) {
  const raw<int> out(4);
  scatter<<<1, 1>>>(out, true);
  EXPECT_TRUE(nothing_is_found());
  scatter<<<1, 1>>>(out, false);
  const auto warnings =
      support::warnings_of([] { EXPECT_REPORT(fault(), out_of_bounds, entry("at", "scatter")); });
  ASSERT_EQ(warnings.size(), 1u) << text_of(warnings);
  EXPECT_REPORT(warnings[0], uninitialized, "offset 4 of the shared array \"slots\"", entry("at", "slot"));
}

struct two_streams {
  two_streams() {
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&event);
  }
  ~two_streams() {
    cudaEventDestroy(event);
    cudaStreamDestroy(second);
    cudaStreamDestroy(first);
  }
  void order() const {
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
  }

  cudaStream_t first{}, second{};
  cudaEvent_t event{};
};

__global__ void consume(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // [consume]
}

TEST_F(Streams, AKernelMustWaitForTheStreamThatWritesItsInput) {
  const two_streams streams;
  const auto run = [&](bool waits) {
    const raw<int> data(8, contents::unwritten), out(8);
    fill<<<1, 8, 0, streams.first>>>(data);  // [producer]
    if (waits) streams.order();
    consume<<<1, 8, 0, streams.second>>>(data, out);  // [consumer]
    cudaDeviceSynchronize();
  };
  run(true);
  EXPECT_TRUE(nothing_is_found());
  run(false);
  EXPECT_REPORT(only_warning(), unordered, "reads byte 0 of an allocation of 32 bytes",
                "another stream has yet to write",
                entry("at", "consume") + ", in a kernel launched at " + marked("consumer"),
                entry("write", "fill") + ", in a kernel launched at " + marked("producer"));
}

TEST_F(Streams, ACopyMustWaitForTheStreamThatWritesItsSource) {
  const two_streams streams;
  const raw<int> data(8), out(8);
  for (const bool waits : {true, false}) {
    EXPECT_TRUE(nothing_is_found());
    fill<<<1, 8, 0, streams.first>>>(data);
    if (waits) streams.order();
    cudaMemcpyAsync(out, data, 32, cudaMemcpyDeviceToDevice, streams.second);  // [async]
  }
  EXPECT_REPORT(only_warning(), unordered, "reads byte 0 of an allocation of 32 bytes", entry("at", "async"),
                entry("write", "fill"));
}

}  // namespace
}  // namespace accesses

// libcu++'s atomics, and what its threads wait for each other with.
#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <numeric>

#include "support.cuh"

namespace {

using conformance::device_array;
using ints = std::vector<int>;

constexpr unsigned threads = 64;

template <class T>
using atomic_ref = cuda::atomic_ref<T, cuda::thread_scope_device>;
using barrier = cuda::barrier<cuda::thread_scope_block>;

ints numbers_from(int first) {
  ints values(threads);
  std::iota(values.begin(), values.end(), first);
  return values;
}

ints reversed(const ints& values) { return {values.rbegin(), values.rend()}; }

/// Room in shared memory for an object with a constructor, which thread 0 runs.
template <class T, class... Arguments>
__device__ T& make_shared(Arguments... arguments) {
  __shared__ __align__(16) unsigned char room[sizeof(T)];
  if (threadIdx.x == 0) new (room) T(arguments...);
  __syncthreads();
  return *reinterpret_cast<T*>(room);
}

__global__ void accumulate(int* totals, float* sum) {
  atomic_ref<int>(totals[0]).fetch_add(1, cuda::memory_order_relaxed);
  atomic_ref<int>(totals[1]).fetch_max(static_cast<int>(threadIdx.x));
  atomic_ref<float>(*sum).fetch_add(0.5F);
}

TEST(Libcudacxx, AtomicsLoseNoUpdate) {
  const device_array<int> totals(2);
  const device_array<float> sum(1);
  accumulate<<<3, threads>>>(totals.data(), sum.data());
  EXPECT_EQ(totals.read(), (ints{192, 63}));
  EXPECT_EQ(sum.read()[0], 96);
}

__global__ void hand_over(int* cells) {
  const atomic_ref<int> is_ready(cells[0]);
  if (threadIdx.x == 0) {
    is_ready.wait(0, cuda::memory_order_acquire);
    cells[2] = cells[1];
  } else if (threadIdx.x == threads - 1) {
    cells[1] = 42;
    is_ready.store(1, cuda::memory_order_release);
    is_ready.notify_all();
  }
}

TEST(Libcudacxx, AnAtomicWaitsForALaterThread) {
  const device_array<int> cells(3);
  hand_over<<<1, threads>>>(cells.data());
  EXPECT_EQ(cells.read()[2], 42);
}

__global__ void reverse_with_barrier(int* values) {
  barrier& all = make_shared<barrier>(threads);
  const int mine = values[threadIdx.x];
  all.wait(all.arrive());
  values[threads - 1 - threadIdx.x] = mine;
  all.arrive_and_wait();
  ++values[threadIdx.x];
}

TEST(Libcudacxx, ABarrierServesSeveralPhases) {
  const device_array<int> values(numbers_from(0));
  reverse_with_barrier<<<1, threads>>>(values.data());
  EXPECT_EQ(values.read(), reversed(numbers_from(1)));
}

__global__ void count_in_turns(int* counts) {
  auto& turn = make_shared<cuda::binary_semaphore<cuda::thread_scope_block>>(1);
  auto& done = make_shared<cuda::latch<cuda::thread_scope_block>>(threads);
  turn.acquire();
  ++counts[0];
  turn.release();
  done.arrive_and_wait();
  if (threadIdx.x == 0) counts[1] = counts[0];
}

TEST(Libcudacxx, ASemaphoreAndALatchOrderPlainAccesses) {
  const device_array<int> counts(2);
  count_in_turns<<<1, threads>>>(counts.data());
  EXPECT_EQ(counts.read(), (ints{64, 64}));
}

__global__ void give_up(int* was_acquired) {
  auto& never = make_shared<cuda::binary_semaphore<cuda::thread_scope_block>>(0);
  *was_acquired = never.try_acquire_for(cuda::std::chrono::microseconds(100)) ? 1 : 0;
}

TEST(Libcudacxx, AWaitWithALimitEnds) {
  const device_array<int> was_acquired(ints{-1});
  give_up<<<1, 1>>>(was_acquired.data());
  EXPECT_EQ(was_acquired.read()[0], 0);
}

__global__ void reverse_by_barrier_copy(int* output, const int* input) {
  __shared__ int tile[threads];
  barrier& copied = make_shared<barrier>(threads);
  cuda::memcpy_async(cooperative_groups::this_thread_block(), tile, input, sizeof tile, copied);
  copied.arrive_and_wait();
  output[threadIdx.x] = tile[threads - 1 - threadIdx.x];
}

__global__ void reverse_by_pipeline(int* output, const int* input) {
  __shared__ int tile[threads];
  auto& state = make_shared<cuda::pipeline_shared_state<cuda::thread_scope_block, 2>>();
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, tile, input, sizeof tile, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  output[threadIdx.x] = tile[threads - 1 - threadIdx.x];
  pipeline.consumer_release();
}

TEST(Libcudacxx, CopiesToSharedMemoryAsynchronously) {
  const device_array<int> input(numbers_from(0));
  for (const auto kernel : {reverse_by_barrier_copy, reverse_by_pipeline}) {
    const device_array<int> output(threads);
    kernel<<<1, threads>>>(output.data(), input.data());
    EXPECT_EQ(output.read(), reversed(numbers_from(0)));
  }
}

}  // namespace

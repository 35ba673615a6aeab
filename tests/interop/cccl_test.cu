#define LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE
#include <cuguard/cccl.hpp>

#include "support/arena.hpp"
#include "support/expect.hpp"

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/memory_resource>
#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

/// The calls that CCCL has asked of a resource since 3.1.
struct stream_first {
  void* allocate(cuda::stream_ref on, std::size_t bytes, std::size_t alignment) {
    EXPECT_EQ(alignment, 256U);
    return memory->allocate(bytes, on.get());
  }
  void deallocate(cuda::stream_ref on, void* p, std::size_t bytes, std::size_t) noexcept {
    memory->deallocate(p, bytes, on.get());
  }
  void* allocate_sync(std::size_t, std::size_t) { throw std::logic_error("not in stream order"); }
  void deallocate_sync(void*, std::size_t, std::size_t) noexcept { ADD_FAILURE(); }

  bool operator==(const stream_first& other) const { return memory == other.memory; }
  bool operator!=(const stream_first& other) const { return memory != other.memory; }
  friend void get_property(const stream_first&, cuda::mr::device_accessible) {}

  support::arena* memory;
};

/// Those from before.
struct stream_last {
  void* allocate_async(std::size_t bytes, std::size_t, cuda::stream_ref on) {
    return memory->allocate(bytes, on.get());
  }
  void deallocate_async(void* p, std::size_t bytes, std::size_t, cuda::stream_ref on) {
    memory->deallocate(p, bytes, on.get());
  }
  void* allocate(std::size_t, std::size_t) { throw std::logic_error("not in stream order"); }
  void deallocate(void*, std::size_t, std::size_t) { ADD_FAILURE(); }

  bool operator==(const stream_last& other) const { return memory == other.memory; }
  bool operator!=(const stream_last& other) const { return memory != other.memory; }
  friend void get_property(const stream_last&, cuda::mr::device_accessible) {}

  support::arena* memory;
};

namespace {

using cuguard::from_cccl;
using cuguard::to_cccl;
using cuguard::to_device;
using cuguard::to_vector;
using ints = std::vector<int>;

__global__ void increment(cuda::std::span<int> x) { ++from_cccl(x)[threadIdx.x]; }

template <class Matrix>
__global__ void mark(Matrix m, std::size_t row, std::size_t column) {
  m(row, column) = 7;
}

TEST(Cccl, AdaptsResources) {
  support::arena memory;
  stream_first newer{&memory};
  stream_last older{&memory};
#if CCCL_VERSION >= 3001000
  auto erased = from_cccl(cuda::mr::resource_ref<cuda::mr::device_accessible>(newer));
#else
  auto erased = from_cccl(cuda::mr::async_resource_ref<cuda::mr::device_accessible>(older));
#endif
  auto by_reference = from_cccl(newer);
  auto by_pointer = from_cccl(&older);
  using buffer = cuguard::device_buffer<int>;
  static_assert(!std::is_constructible_v<buffer, int, cuguard::stream_ref, decltype(from_cccl(newer))>);

  const cuguard::stream s;
  for (auto* resource :
       std::initializer_list<cuguard::memory_resource*>{&erased, &by_reference, &by_pointer}) {
    buffer x(3, s, *resource);
    EXPECT_EQ(memory.live.at(x.data()), support::arena::request(s.get(), 12));
  }
  EXPECT_EQ(memory.allocations, 3);
}

TEST(Cccl, ConvertsSpans) {
  auto x = to_device(ints{1, 2, 3});
  static_assert(std::is_same_v<decltype(to_cccl(std::as_const(x))), cuda::std::span<const int>>);
  cuguard::launch(increment, {1, 2}, to_cccl(x.subspan(1, 2)));
  EXPECT_EQ(to_vector(from_cccl(to_cccl(x))), (ints{1, 3, 4}));
}

TEST(Cccl, RefusesASpanOfHostMemory) {
  int pageable_access = 0;
  cuguard::throw_on_error(cudaDeviceGetAttribute(&pageable_access, cudaDevAttrPageableMemoryAccess, 0));
  if (pageable_access != 0) GTEST_SKIP() << "this device can use host memory";
  int values[3] = {};
  EXPECT_REFUSED(from_cccl(cuda::std::span<int, 3>(values)), wrong_memory_space, "cuguard");
}

TEST(Cccl, KeepsThePitchOfAMatrix) {
  cuguard::pitched_buffer<int> grid(2, 3);
  const auto m = to_cccl(grid);
  EXPECT_EQ(m.extent(1), 3U);
  EXPECT_EQ(m.stride(0) * sizeof(int), grid.span().pitch_bytes());
  cuguard::launch(mark<std::decay_t<decltype(m)>>, {1, 1}, m, 1, 2);
  EXPECT_EQ(cuguard::load(grid.span().row(1), 2), 7);
}

TEST(Cccl, GivesAStrideToEachAxis) {
  cuguard::device_buffer<int> x(24);
  const auto m = to_cccl(cuguard::reshape(x, 2, 3, 4));
  EXPECT_EQ(m.mapping()(1, 2, 3), 23U);
}

TEST(Cccl, TakesARowMajorArray) {
  auto x = to_device(ints(6));
  const auto m = from_cccl(cuda::std::mdspan<int, cuda::std::dextents<int, 2>>(x.data(), 2, 3));
  cuguard::launch(mark<cuguard::device_mdspan<int, 2>>, {1, 1}, m, 1, 0);
  EXPECT_EQ(to_vector(x), (ints{0, 0, 0, 7, 0, 0}));
}

TEST(Cccl, ConvertsStreams) {
  const cuguard::stream s;
  EXPECT_EQ(from_cccl(to_cccl(s)).get(), s.get());
  EXPECT_EQ(from_cccl(cuda::stream_ref(cudaStream_t{})).get(), cuguard::stream_ref().get());
}

/// Calls a device algorithm twice, as CUB asks: for the size of its scratch space, and then to run.
template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  std::size_t bytes = 0;
  cuguard::throw_on_error(algorithm(nullptr, bytes));
  cuguard::device_buffer<char> scratch(bytes);
  cuguard::throw_on_error(algorithm(scratch.data(), bytes));
  cuguard::synchronize();
}

int sum(cuguard::device_ptr<const int> first, int n) {
  cuguard::device_buffer<int> total(1);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, first, total.begin(), n);
  });
  return cuguard::load(total);
}

TEST(Cub, ReducesOurIterators) {
  const auto x = to_device(ints(100'003, 2));
  EXPECT_EQ(sum(x, 100'003), 200'006);
}

TEST(Cub, ScansOurIterators) {
  auto x = to_device(ints(100'003, 1));
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, x.begin(), x.begin(), 100'003);
  });
  EXPECT_EQ(cuguard::load(x, 100'002), 100'003);
}

__global__ void block_sum(cuguard::device_ptr<int> total, cuguard::device_span<const int> x) {
  using reduce = cub::BlockReduce<int, 64>;
  __shared__ reduce::TempStorage storage;
  int items[2];
  cub::BlockLoad<int, 64, 2>().Load(x.begin(), items);
  const int result = reduce(storage).Sum(items);
  if (threadIdx.x == 0) *total = result;
}

TEST(Cub, RunsBlockAlgorithmsOnViews) {
  const auto x = to_device(ints(128, 3));
  cuguard::device_buffer<int> total(1);
  cuguard::launch(block_sum, {1, 64}, total, x);
  EXPECT_EQ(cuguard::load(total), 384);
}

#if CUGUARD_CHECKS
TEST(Cub, ReportsAnOverrunInADeviceAlgorithm) {
  const auto x = to_device("x", ints(100, 1));
  EXPECT_REPORT(support::caught([&] { sum(x, 101); }), out_of_bounds, "index 100 of \"x\"");
}

TEST(Cub, ReportsAnOverrunInABlockAlgorithm) {
  const auto x = to_device("x", ints(127, 3));
  cuguard::device_buffer<int> total(1);
  cuguard::launch(block_sum, {1, 64}, total, x);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 127 of \"x\"");
}
#endif

#ifdef WITH_CUBLAS
TEST(Cublas, MultipliesIntoAFreshBuffer) {
  const auto a = to_device(std::vector<float>{1, 2, 3, 4}), x = to_device(std::vector<float>{1, 10});
  cuguard::device_buffer<float> y(2);
  const float one = 1, zero = 0;
  cublasHandle_t handle = nullptr;
  ASSERT_EQ(cublasCreate(&handle), CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(cublasSgemv(handle, CUBLAS_OP_N, 2, 2, &one, a.data(), 2, x.data(), 1, &zero, y.data(), 1),
            CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(to_vector(y), (std::vector<float>{31, 42}));
  cublasDestroy(handle);
}
#endif

}  // namespace

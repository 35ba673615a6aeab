// Grids whose blocks all run at once.
#include <cooperative_groups.h>

#include "support.cuh"

namespace {

namespace cg = cooperative_groups;
using conformance::device_array;

constexpr unsigned threads = 256;

int attribute(cudaDeviceAttr which) {
  int value = 0;
  EXPECT_SUCCESS(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

template <class Kernel>
unsigned most_blocks(Kernel kernel) {
  int each = 0;
  EXPECT_SUCCESS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0));
  return static_cast<unsigned>(each * attribute(cudaDevAttrMultiProcessorCount));
}

// The toolkit's `thread_group` cannot stand for a grid: it gives a size of 0.
__device__ void pass_on(const cg::grid_group& group, unsigned* values) {
  const unsigned next = values[(group.thread_rank() + threads) % group.size()];
  group.sync();
  values[group.thread_rank()] = next;
}

// Each value moves down by one block, twice. A block's own number stays in its shared memory meanwhile.
__global__ void rotate_twice(unsigned* values) {
  __shared__ unsigned own_block;
  const cg::grid_group grid = cg::this_grid();
  if (threadIdx.x == 0) own_block = blockIdx.x;
  values[grid.thread_rank()] = blockIdx.x;
  grid.sync();
  pass_on(grid, values);
  cg::sync(grid);
  pass_on(grid, values);
  values[grid.thread_rank()] += own_block << 16;
}

void expect_rotated(const device_array<unsigned>& values, unsigned blocks) {
  std::vector<unsigned> expected(values.size());
  for (unsigned t = 0; t < expected.size(); ++t)
    expected[t] = (t / threads + 2) % blocks + (t / threads << 16);
  EXPECT_EQ(values.read(), expected);
}

TEST(CooperativeLaunch, TheLargestGridMeetsAndALargerOneIsRefused) {
  ASSERT_EQ(attribute(cudaDevAttrCooperativeLaunch), 1);
  const unsigned blocks = most_blocks(rotate_twice);
  const device_array<unsigned> values(std::size_t{blocks} * threads);
  unsigned* data = values.data();
  void* arguments[] = {static_cast<void*>(&data)};
  EXPECT_SUCCESS(cudaLaunchCooperativeKernel(rotate_twice, blocks, threads, arguments));
  expect_rotated(values, blocks);
  EXPECT_STATUS(cudaLaunchCooperativeKernel(rotate_twice, blocks + 1, threads, arguments),
                cudaErrorCooperativeLaunchTooLarge);
}

TEST(CooperativeLaunch, CanBeAnAttribute) {
  const device_array<unsigned> values(5 * threads);
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t config{5, threads, 0, nullptr, &cooperative, 1};
  EXPECT_SUCCESS(cudaLaunchKernelEx(&config, rotate_twice, values.data()));
  expect_rotated(values, 5);
}

__global__ void ask_whether_valid(int* out) { *out = cg::this_grid().is_valid() ? 1 : -1; }

TEST(CooperativeLaunch, MakesTheGridValid) {
  const device_array<int> out(1);
  int* data = out.data();
  void* arguments[] = {static_cast<void*>(&data)};
  EXPECT_SUCCESS(cudaLaunchCooperativeKernel(ask_whether_valid, 1, 1, arguments));
  EXPECT_EQ(out.read()[0], 1);
}

}  // namespace

// Bounds of arenas, matrices, casts and a kernel's own arrays.
#include "support/expect.hpp"
#include "support/kernels.cuh"

#include <numeric>
#include <thread>

namespace {

using namespace cuguard;

TEST(Layouts, Row26APaddedImageIsCopiedRowByRow) {
  std::vector<float> pixels(5 * 7);
  std::iota(pixels.begin(), pixels.end(), 0.0F);
  pitched_buffer<float> image(5, 7);
  ASSERT_GT(image.pitch_bytes(), 7 * sizeof(float));
  upload(image, pixels);
  EXPECT_EQ(to_vector(image), pixels);
  EXPECT_EQ(to_vector(image.span().row(2)), std::vector<float>(&pixels[14], &pixels[21]));
}

TEST(Layouts, Row27ACastOnTheHostIsMisaligned) {
  device_buffer<float> data(100);
  EXPECT_REFUSED(as<float4>(data.subspan(18, 8)), misaligned, "float4", "alignment of 16", "8 bytes past");
  EXPECT_REFUSED(as<float4>(data + 18), misaligned, "alignment of 16");
  EXPECT_EQ(as<float4>(data.subspan(20, 10)).size(), 2U);
}

#if CUGUARD_CHECKS
using support::caught_by_waiting;
using support::entry;

TEST(Layouts, Row24ATensorRunsIntoTheNextOfItsArena) {
  device_buffer<unsigned char> arena("arena", 1024);
  const auto weights = as<float>(arena.subspan(256, 256));
  const auto biases = as<float>(arena.subspan(512, 256));
  fill(biases, 5.0F);
  launch(support::write_at<float>, {1, 1}, weights, 64);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 64 of \"arena\" (64 x float)",
                "starts at element 256", support::write_at_place());
  EXPECT_EQ(load(biases), 5.0F);
}

constexpr int set_line = __LINE__ + 1;
__global__ void set(device_mdspan<int, 2> m, int row, int col) { m(row, col) = 1; }

TEST(Layouts, Row25AColumnIsOutOfBoundsWithinTheAllocation) {
  device_buffer<int> matrix("matrix", 12);
  launch(set, {1, 1}, reshape(matrix, 3, 4), 0, 7);
  const error e = caught_by_waiting();
  EXPECT_REPORT(e, out_of_bounds, "index 7 on axis 1 of \"matrix\" (extent 4)", entry("at", set_line));
  EXPECT_EQ(e.index(), 7);
  EXPECT_EQ(e.extent(), 4U);

  pitched_buffer<int> image("image", 3, 4);
  launch(set, {1, 1}, image, -1, 0);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index -1 on axis 0 of \"image\" (extent 3)",
                "3 x 4 x int");
}

constexpr int vectorised_line = __LINE__ + 2;
__global__ void vectorised(device_ptr<float> data, int offset, int index) {
  as<float4>(data + offset)[index] = make_float4(1, 2, 3, 4);
}

TEST(Layouts, Row27ACastInAKernelIsMisaligned) {
  device_buffer<float> data("data", 30);
  launch(vectorised, {1, 1}, data, 18, 0);
  EXPECT_REPORT(caught_by_waiting(), misaligned, "float4", "\"data\"", entry("at", vectorised_line));
}

TEST(Layouts, ACastKeepsItsBounds) {
  device_buffer<float> data("data", 30);
  launch(vectorised, {1, 1}, data, 20, -5);
  launch(vectorised, {1, 1}, data, 20, 1);
  EXPECT_EQ(load(data, 27), 4.0F);
  launch(vectorised, {1, 1}, data, 20, 2);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 7 of \"data\" (7 x float4)");
}

constexpr int arrays_line = __LINE__ + 4;
__global__ void own_arrays(device_span<float> out, int shared_index, int local_index, int tile_index) {
  __shared__ float storage[32], tile[4][8];
  float local[4] = {};
  checked(storage)[shared_index] = 1;
  checked(local)[local_index] = 2;
  checked(tile)(1, tile_index) = checked(tile)[2][0] = 3;
  out[0] = storage[shared_index] + local[local_index] + tile[1][tile_index];
}

TEST(Layouts, Row28SharedAndLocalArrays) {
  device_buffer<float> out(1);
  launch(own_arrays, {1, 1}, out, 31, 3, 7);
  EXPECT_EQ(load(out), 6.0F);
  launch(own_arrays, {1, 1}, out, 40, 0, 0);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 40 of a shared array (32 x float)",
                entry("at", arrays_line), "probably " + support::place(__LINE__ - 2));
  launch(own_arrays, {1, 1}, out, 0, -1, 0);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index -1 of an array (4 x float)",
                entry("at", arrays_line + 1));
  launch(own_arrays, {1, 1}, out, 0, 0, 8);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 8 on axis 1", entry("at", arrays_line + 2));
}

constexpr int reverse_line = __LINE__ + 3;
__global__ void reverse(device_span<float> data) {
  const auto staged = dynamic_shared<float>();
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[staged.size() - 1 - threadIdx.x];
}

TEST(Layouts, Row29DynamicSharedMemoryWasNotAskedFor) {
  device_buffer<float> data(256);
  launch(support::iota<float>, {1, 256}, data);
  launch(reverse, {1, 256, 256 * sizeof(float)}, data);
  const int line = __LINE__;
  launch(reverse, {1, 256}, data);
  EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 0 of the dynamic shared memory (0 x float)",
                entry("at", reverse_line), "probably " + support::place(line + 1), "the launch gave 0 bytes");
  EXPECT_EQ(load(data), 255.0F);
}

__global__ void fails_before_a_barrier(device_span<int> data) {
  data[threadIdx.x == 5 ? 1000 : threadIdx.x] = 1;
  __syncthreads();
}

__global__ void fails_before_a_shuffle(device_span<int> data) {
  data[threadIdx.x == 5 ? 1000 : threadIdx.x] = 1;
  data[threadIdx.x] = __shfl_xor_sync(0xFFFFFFFF, 2, 1);
}

TEST(Layouts, Row30OthersWaitAtABarrierOrAShuffle) {
  device_buffer<int> data(64);
  for (const auto kernel : {fails_before_a_barrier, fails_before_a_shuffle}) {
    launch(kernel, {1, 64}, data);
    EXPECT_REPORT(caught_by_waiting(), out_of_bounds, "index 1000", "thread (5,0,0); 1 thread failed");
  }
}

__global__ void fails_before_a_flag(device_span<int> data, volatile int* flag) {
  if (threadIdx.x == 0) {
    data[1000] = 1;
    *flag = 1;
  } else if (threadIdx.x == 32) {
    while (*flag == 0) __nanosleep(1000);
  }
}

/// Lets the kernel go after a while, as a user would by ending the program.
void hang_for_a_while() {
  device_buffer<int> data("data", 1);
  host_buffer<int> flag(1);
  volatile int* const raised = flag.data();
  *raised = 0;
  launch(fails_before_a_flag, {1, 64}, data, raised);
  std::thread rescuer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(2500));
    std::fputs("rescued\n", stderr);
    *raised = 1;
  });
  const error e = caught_by_waiting();
  rescuer.join();
  std::exit(e.index() == 1000 ? 0 : 1);
}

TEST(LayoutsDeathTest, Row30OthersSpinOnAFlag) {
  EXPECT_EXIT(hang_for_a_while(), testing::ExitedWithCode(0),
              "index 1000 of \"data\".*not thrown yet.*rescued");
}
#endif

}  // namespace

// Indices into arrays that have a name, and shifts.
#include "accesses/fixture.hpp"

namespace accesses {
namespace {

using Arrays = watched;
using Operands = watched;

__global__ void through_tile(int* out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1;  // [tile]
  __syncthreads();
  if (threadIdx.x == 0) *out = tile[31];
}

TEST_F(Arrays, ASharedArrayHasBounds) {
  const raw<int> out(1);
  through_tile<<<1, 32>>>(out);
  EXPECT_TRUE(nothing_is_found());
  through_tile<<<1, 33>>>(out);  // [launch]
  EXPECT_REPORT(fault(), out_of_bounds,
                "write of 4 bytes at offset 128 of the shared array \"tile\", which has 128 bytes",
                entry("at", "tile") + ", block (0,0,0), thread (32,0,0)", entry("launched", "launch"));
}

__global__ void through_dynamic(int* out) {
  extern __shared__ int dynamic[];
  dynamic[threadIdx.x] = 1;  // [dynamic]
  __syncthreads();
  if (threadIdx.x == 0) *out = dynamic[1];
}

TEST_F(Arrays, DynamicSharedMemoryHasTheSizeThatTheLaunchGave) {
  const raw<int> out(1);
  through_dynamic<<<1, 32, 32 * sizeof(int)>>>(out);
  EXPECT_TRUE(nothing_is_found());
  through_dynamic<<<1, 32, 32>>>(out);
  EXPECT_REPORT(fault(), out_of_bounds, "offset 32 of dynamic shared memory, which has 32 bytes",
                entry("at", "dynamic"), "24 threads failed, at offsets 32 to 124", "third argument");
}

__constant__ int weights[4] = {1, 2, 3, 4};

__global__ void read_weight(int index, int* out) {
  *out = weights[index];  // [weight]
}

TEST_F(Arrays, AConstantArrayHasBounds) {
  const raw<int> out(1);
  read_weight<<<1, 1>>>(3, out);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 4);
  read_weight<<<1, 1>>>(4, out);
  EXPECT_REPORT(fault(), out_of_bounds, "element 4 of the array \"weights\", which has 4",
                entry("at", "weight"));
}

__device__ int totals[6];

__global__ void set_total(int index) {
  totals[index] = 1;  // [total]
}

TEST_F(Arrays, ADeviceArrayHasBounds) {
  set_total<<<1, 1>>>(5);
  EXPECT_TRUE(nothing_is_found());
  set_total<<<1, 1>>>(6);
  EXPECT_REPORT(fault(), out_of_bounds, "element 6 of the array \"totals\", which has 6",
                entry("at", "total"));
}

__device__ int counts[6];

__device__ void put(int* out, int index) {
  out[index] = 1;  // [put]
}

__global__ void set_count(int index) { put(counts, index); }

TEST_F(Arrays, ADeviceArrayHasBoundsThroughAPointer) {
  set_count<<<1, 1>>>(5);
  EXPECT_TRUE(nothing_is_found());
  int host[6] = {};
  cudaMemcpyFromSymbol(host, counts, sizeof host);
  EXPECT_EQ(host[5], 1);
  set_count<<<1, 1>>>(6);
  EXPECT_REPORT(fault(), out_of_bounds, "offset 24 of the device variable", "counts\", which has 24 bytes",
                entry("at", "put"));
}

__global__ void read_local(int index, int* out) {
  int digits[3] = {index, 5, 6};
  *out = digits[index];  // [local]
}

TEST_F(Arrays, ALocalArrayHasBounds) {
  const raw<int> out(1);
  read_local<<<1, 1>>>(2, out);
  EXPECT_TRUE(nothing_is_found());
  EXPECT_EQ(out.load(), 6);
  read_local<<<1, 1>>>(3, out);
  const cuguard::error e = fault();
  EXPECT_REPORT(e, out_of_bounds, "element 3 of the array \"digits\", which has 3", entry("at", "local"));
  EXPECT_EQ(e.index(), 3);
  EXPECT_EQ(e.extent(), 3u);
}

__device__ const int primes[4] = {2, 3, 5, 7};

__global__ void read_prime(int index, int* out) {
  *out = primes[index];  // [prime]
}

TEST_F(Arrays, AConstArrayHasBounds) {
  const raw<int> out(1);
  read_prime<<<1, 1>>>(3, out);
  EXPECT_TRUE(nothing_is_found());
  read_prime<<<1, 1>>>(4, out);
  EXPECT_REPORT(fault(), out_of_bounds, "element 4 of the array \"primes\", which has 4",
                entry("at", "prime"));
}

__global__ void set_cell(int row, int column, int* out) {
  __shared__ int cells[4][8];
  cells[0][0] = 0;
  cells[row][column] = 1;  // [cell]
  __syncthreads();
  *out = cells[0][0];
}

TEST_F(Operands, AnIndexBeyondOneAxisWarnsAndBeyondTheArrayFaults) {
  const raw<int> out(1);
  set_cell<<<1, 1>>>(1, 7, out);
  EXPECT_TRUE(nothing_is_found());
  set_cell<<<1, 1>>>(1, 8, out);  // [launch]
  EXPECT_REPORT(only_warning(), out_of_bounds, "index 8 on an axis of 8 elements", entry("at", "cell"),
                entry("launched", "launch"));
  set_cell<<<1, 1>>>(3, 8, out);
  EXPECT_REPORT(fault(), out_of_bounds, "offset 128 of the shared array \"cells\"", entry("at", "cell"));
}

struct particle {
  float position[3];
  float mass;
};

__global__ void set_coordinate(particle* p, int axis) {
  p->position[axis] = 1;  // [member]
}

TEST_F(Operands, AnIndexBeyondAMemberArrayWarns) {
  const raw<particle> p(1);
  set_coordinate<<<1, 1>>>(p, 2);
  EXPECT_TRUE(nothing_is_found());
  set_coordinate<<<1, 1>>>(p, 3);
  EXPECT_REPORT(only_warning(), out_of_bounds, "index 3 on an axis of 3 elements", entry("at", "member"));
}

__global__ void lane_mask(unsigned lanes, unsigned* out) {
  *out = (1u << lanes) - 1;  // [shift]
}

TEST_F(Operands, AShiftByTheWidthWarns) {
  const raw<unsigned> out(1);
  lane_mask<<<1, 1>>>(31, out);
  EXPECT_TRUE(nothing_is_found());
  lane_mask<<<1, 1>>>(32, out);
  EXPECT_REPORT(only_warning(), out_of_bounds, "a value of 32 bits is shifted by 32", entry("at", "shift"));
}

}  // namespace
}  // namespace accesses

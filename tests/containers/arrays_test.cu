// `checked_array`, the ways from one kind of view to another, and what spans share with `std::span`.
#include "support/expect.hpp"

#include <algorithm>
#include <numeric>

namespace {

using namespace cuguard;
using ints = std::vector<int>;

using tile_type = checked_array<float, 16, 17>;
static_assert(sizeof(tile_type) == sizeof(float[16][17]) && alignof(tile_type) == alignof(float));
static_assert(std::is_aggregate_v<tile_type> && std::is_trivial_v<tile_type> && tile_type::size() == 16 * 17);
static_assert(std::is_convertible_v<tile_type&, device_mdspan<const float, 2>>);
static_assert(!std::is_convertible_v<const tile_type&, device_span<float>>);
static_assert(!std::is_convertible_v<tile_type&, float*>);

__constant__ checked_array<int, 2, 3> weights = {{{1, 2, 3}, {4, 5, 6}}};

__device__ int sum_of(device_span<const int> values) {
  int sum = 0;
  for (const int x : values) sum += x;
  return sum;
}
__device__ int corner_of(device_mdspan<const int, 2> matrix) { return matrix(1, 2); }

__global__ void use_arrays(device_span<int> out) {
  alignas(8) __shared__ checked_array<int, 2, 2, 4> cube;
  __shared__ checked_array<int, 4> bins;
  const checked_array<int, 3> local = {{7, 8, 9}};
  const unsigned t = threadIdx.x;
  cube[t / 8][t / 4 % 2][t % 4] = static_cast<int>(t);
  if (t < bins.size()) bins[t] = 0;
  __syncthreads();
  atomicAdd(bins, 1);
  atomicAdd(&bins[1], 2);
  atomicAdd(bins + 2, 3);
  __syncthreads();
  if (t != 0) return;
  out[0] = sum_of(bins);
  out[1] = sum_of(cube[1][0]);
  out[2] = corner_of(weights);
  out[3] = as<int2>(cube)[1][1][1].y;
  out[4] = local[local.extent(0) - 1];
  out[5] = checked(cube[1]).column(2)[1];
  out[6] = reshape(cube, 4, 4)(2, 1) + strided(local, 2, 2, -2)[1];
}

TEST(CheckedArray, WorksInSharedLocalAndConstantMemory) {
  device_buffer<int> out(7);
  launch(use_arrays, {1, 16}, out);
  EXPECT_EQ(to_vector(out), (ints{96, 38, 6, 15, 9, 14, 16}));
  EXPECT_EQ(to_vector(symbol(weights)), (ints{1, 2, 3, 4, 5, 6}));
  upload(symbol(weights), checked_array<int, 6>{{0, 0, 0, 0, 0, 60}});
  launch(use_arrays, {1, 16}, out);
  EXPECT_EQ(load(out, 2), 60);
  upload(symbol(weights), ints{1, 2, 3, 4, 5, 6});
}

#if CUGUARD_CHECKS
constexpr int stray_line = __LINE__ + 4;
__global__ void stray(device_span<int> out, int y, int x, int z) {
  __shared__ checked_array<int, 4, 5> tile;
  __shared__ int plain[2][3][4];
  tile[y][x] = 1;
  checked(plain)[1][z][0] = tile[y][x];
  out[0] = plain[1][z][0];
}

TEST(CheckedArray, EachAxisIsCheckedWithTheUsersLine) {
  device_buffer<int> out(1);
  launch(stray, {1, 1}, out, 4, 0, 0);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds,
                "index 4 on axis 0 of a shared array (4 x 5 x int", support::entry("at", stray_line),
                "kernel stray");
  stray<<<1, 1>>>(out, 0, 5, 0);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 5 of a shared array (5 x int)",
                support::entry("at", stray_line));
  launch(stray, {1, 1}, out, 1, -1, 0);
  EXPECT_EQ(support::caught_by_waiting().index(), -1);
  launch(stray, {1, 1}, out, 0, 0, 3);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds,
                "index 3 on axis 1 of a shared array (2 x 3 x 4");

  checked_array<int, 2> on_host{};
  EXPECT_REFUSED(on_host[2] = 0, out_of_bounds, "index 2 of an array (2 x int)");
}
#endif

__global__ void through_pointers(restrict_ptr<int> out, device_ptr<const int> in, int rows) {
  const device_ptr<int> plain = unrestricted(out);
  plain[0] = reshape(in + 1, rows, 2)(1, 1);
  reshape(out, 2, 1)(1, 0) = reshape(in, 2, 2)[1].back() + reshape(in, 2, 2)[1].front();
}

TEST(Conversions, APointerBecomesAMatrix) {
  const int values[] = {0, 10, 20, 30, 40};
  const auto in = to_device("in", {values, 5});
  device_buffer<int> out(2);
  launch(through_pointers, {1, 1}, out, in, 2);
  EXPECT_EQ(to_vector(out), (ints{40, 50}));
#if CUGUARD_CHECKS
  launch(through_pointers, {1, 1}, out, in, 3);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "elements 1 to 7 of \"in\"");
#endif
}

TEST(Conversions, ToDeviceTakesAPointerAndACount) {
  struct pair {
    int a, b;
  } pairs[] = {{1, 2}, {3, 4}};
  float values[] = {1, 2, 3};
  EXPECT_EQ(to_vector(to_device({values + 1, 2u})), (std::vector<float>{2, 3}));
  EXPECT_EQ(to_device<float>("named", {values, 3}, stream()).name(), "named");
  EXPECT_EQ(load(to_device<pair>({pairs, 2}), 1).b, 4);
  EXPECT_REFUSED((void)to_device({values, -1}), size_overflow, "negative");
}

__global__ void twice(device_span<int> values) { values[threadIdx.x] *= 2; }

TEST(Conversions, AKernelUsesMappedHostMemory) {
  host_buffer<int> pinned("pinned", 3);
  std::iota(pinned.begin(), pinned.end(), 1);
  const device_span<int> view = mapped(pinned);
  const stream s(non_blocking);
  launch(twice, {1, 2, 0, s}, view);
  EXPECT_EQ(pinned[2], 3);  // The kernel leaves this one alone, so the host may read it meanwhile.
  s.synchronize();
  EXPECT_EQ(ints(pinned.begin(), pinned.end()), (ints{2, 4, 3}));
#if CUGUARD_CHECKS
  launch(twice, {1, 4}, view);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 3 of \"pinned\"");
  pinned.reset();
  EXPECT_REFUSED(launch(twice, {1, 1}, view), stale_view, "\"pinned\"");
#endif
  host_buffer<int> unallocated;
  EXPECT_REFUSED(mapped(unallocated), unallocated, "never allocated");
}

TEST(Managed, HasAHostViewAndCanBePrefetched) {
  managed_buffer<int> values("values", 4);
  for (int& x : values.host()) x = 3;
  const stream s;
  values.prefetch(s);
  launch(twice, {1, 4, 0, s}, values);
  values.prefetch_to_host(s);
  s.synchronize();
  EXPECT_EQ(std::as_const(values).host().back(), 6);
  EXPECT_EQ(managed_buffer<int>(0).size(), 0u);
  managed_buffer<int>(0).prefetch();
#if CUGUARD_CHECKS
  EXPECT_REPORT(support::caught([&] { return *values.begin(); }), wrong_memory_space, "buffer.host()");
#endif
  values.reset();
  EXPECT_REFUSED(values.prefetch(), unallocated, "was reset");
  EXPECT_REFUSED(values.host(), unallocated, "was reset");
}

TEST(Spans, HaveWhatAReaderOfStdSpanExpects) {
  static_assert(std::is_same_v<device_span<const int>::reference, const int&>);
  static_assert(std::is_same_v<host_span<int>::const_pointer, const int*>);
  ints values{1, 2, 3};
  const host_span<int> span(values.data(), values.data() + 3);
  EXPECT_EQ(span.front() + span.back(), 4);
  EXPECT_EQ(ints(span.rbegin(), span.rend()), (ints{3, 2, 1}));
  EXPECT_EQ(ints(span.cbegin(), span.cend()), values);
  EXPECT_EQ(span.last<2>().front(), 2);
  EXPECT_EQ((span.subspan<1, 1>().back()), 2);
  EXPECT_TRUE(host_span<int>(values.data(), 0).empty());
  const auto on_device = to_device(values);
  EXPECT_EQ(to_vector(on_device.span().subspan<1>().first<1>()), ints{2});
  EXPECT_REFUSED(span.first<4>(), out_of_bounds, "elements 0 to 4");
#if CUGUARD_CHECKS
  EXPECT_REFUSED(span.first(0).back(), out_of_bounds, "index -1");
#endif
}

// The conversions that exist only to word a compile error must leave these overloads of 1.0 unambiguous.
int side_of(host_span<const int>) { return 0; }
int side_of(device_span<const int>) { return 1; }
int side_of(const int*) { return 2; }

TEST(Spans, OverloadsForEachSideStayDistinct) {
  ints values(1);
  host_buffer<int> pinned(1);
  device_buffer<int> buffer(1);
  EXPECT_EQ(side_of(values) + side_of(ints(1)) + side_of(pinned), 0);
  EXPECT_EQ(side_of(buffer) * side_of(buffer.span()), 1);
  EXPECT_EQ(side_of(values.data()), 2);
}

}  // namespace

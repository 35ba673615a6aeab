// Launches, views in kernels, and faults.
#include "check.hpp"

using namespace cuguard;

#ifdef CUGUARD_EMULATOR
static_assert(__CUDA_ARCH__ == 900 && CUGUARD_CHECKS == 1);
#endif

__constant__ int table[3];
__device__ int scalar;

// In a kernel: keeps the line of the last check that failed.
#define EXPECT(...) failed[0] = (__VA_ARGS__) ? failed[0] : __LINE__

namespace {

struct point {
  int x, y;
};

template <class... P, class... A>
int failing_line(void (*kernel)(device_span<int>, P...), A&&... arguments) {
  auto failed = to_device(ints{0});
  launch(kernel, {1, 1, 4 * sizeof(int)}, failed, arguments...);
  return load(failed);
}

#define CHECK_KERNEL(...)                                 \
  do {                                                    \
    const int line = failing_line(__VA_ARGS__);           \
    check(line == 0, "in " #__VA_ARGS__, __FILE__, line); \
  } while (false)

__global__ void use_span(device_span<int> failed, device_span<const int> a) {
  EXPECT(a && a != nullptr && a.size() == 6 && a.size_bytes() == 24 && !a.empty() && a[5] == 5);
  EXPECT(a.subspan(2)[0] == 2 && a.subspan(1, 2)[1] == 2 && a.first(2).size() == 2 && a.last(2)[0] == 4);
  EXPECT(*a.begin() == 0 && a.end()[-1] == 5 && *(a + 3) == 3 && a.data()[1] == 1 && raw(a)[2] == 2);
  EXPECT(device_span<const int>(a.data(), 2)[1] == 1 && as<point>(a)[1].y == 3);
  EXPECT(reshape(a, 2, 3)(1, 0) == 3 && reshape(a, 1, 3, 2)(0, 2, 1) == 5);
  EXPECT(restricted(a)[1] == 1 && restricted(a + 1)[1] == 2);
}

template <class Pointer>
__global__ void use_pointer(device_span<int> failed, Pointer p) {
  Pointer q = p;
  EXPECT(p && p != nullptr && *p == 0 && p[2] == 2 && *(p + 3) == 3 && *(3 + p) == 3 && *(p + 3 - 1) == 2);
  const int seen[] = {*++q, *q++, *q--, *--q};
  EXPECT(seen[0] == 1 && seen[1] == 1 && seen[2] == 2 && seen[3] == 0);
  EXPECT(*(q += 4) == 4 && *(q -= 1) == 3);
  EXPECT(q - p == 3 && p < q && q > p && p <= q && q >= p && p != q && p + 3 == q);
  EXPECT(cuguard::as<point>(p + 2)->y == 3 && cuguard::raw(p)[4] == 4);
}

__global__ void use_matrix(device_span<int> failed, device_mdspan<int, 2> m) {
  EXPECT(m && m.extent(0) == 2 && m.extent(1) == 3 && m.size() == 6 && !m.empty() && m.pitch_bytes() >= 12);
  EXPECT(m(1, 2) == 5 && m.row(1)[0] == 3 && m[0][2] == 2 && m.data()[1] == 1 && raw(m)[2] == 2);
}

__global__ void use_arrays(device_span<int> failed) {
  __shared__ int tile[2][3];
  int local[2] = {1, 2};
  checked(tile)(1, 2) = 7;
  const device_span<int> dynamic = dynamic_shared<int>();
  dynamic[3] = 8;
  EXPECT(tile[1][2] == 7 && checked(local)[1] == 2 && checked(table)[2] == 30 && scalar == 40);
  EXPECT(dynamic.size() == 4 && dynamic[3] == 8);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is part of a name.
#define EXPECT_ATOMICS(scope)                                            \
  v[0] = 5;                                                              \
  EXPECT(atomicAdd##scope(v, 3U) == 5 && atomicSub##scope(v, 1U) == 8);  \
  EXPECT(atomicExch##scope(v, 9U) == 7 && atomicMin##scope(v, 4U) == 9); \
  EXPECT(atomicMax##scope(v, 6U) == 4 && atomicInc##scope(v, 9U) == 6);  \
  EXPECT(atomicDec##scope(v, 9U) == 7 && atomicAnd##scope(v, 3U) == 6);  \
  EXPECT(atomicOr##scope(v, 8U) == 2 && atomicXor##scope(v, 3U) == 10);  \
  EXPECT(atomicCAS##scope(v, 9U, 1U) == 9 && atomicCAS##scope(v, 9U, 2U) == 1)
// NOLINTEND(bugprone-macro-parentheses)

template <class View>
__global__ void use_atomics(device_span<int> failed, View v) {
  EXPECT_ATOMICS();
  EXPECT_ATOMICS(_block);
  EXPECT_ATOMICS(_system);
}

template <class View>
__global__ void use_load_hints(device_span<int> failed, View v) {
  EXPECT(__ldg(v) == 1 && __ldca(v) == 1 && __ldcg(v) == 1);
  EXPECT(__ldcs(v) == 1 && __ldcv(v) == 1 && __ldlu(v) == 1);
}

template <class View>
__global__ void use_store_hints(View a, View b, View c, View d) {
  __stwb(a, 1U);
  __stcg(b, 2U);
  __stcs(c, 3U);
  __stwt(d, 4U);
}

template <class View>
void intrinsics() {
  auto v = to_device(std::vector<unsigned>(4));
  CHECK_KERNEL(use_atomics<View>, v);
#ifndef __CUDA__  // Clang's own CUDA mode, in which this file is linted, lacks some of the hints.
  CHECK_KERNEL(use_load_hints<View>, v);
  launch(use_store_hints<View>, {1, 1}, v.subspan(0, 1), v.subspan(1, 1), v.subspan(2, 1), v.subspan(3, 1));
  CHECK(to_vector(v) == std::vector<unsigned>{1, 2, 3, 4});
#endif
}

void views() {
  auto a = to_device(ints{0, 1, 2, 3, 4, 5});
  pitched_buffer<int> matrix(2, 3);
  copy(matrix, a);
  upload(symbol(table), ints{10, 20, 30});
  store(symbol(scalar), 0, 40);
  CHECK_KERNEL(use_span, a);
  CHECK_KERNEL(use_pointer<device_ptr<const int>>, a);
  CHECK_KERNEL(use_pointer<restrict_ptr<const int>>, a);
  CHECK_KERNEL(use_matrix, matrix);
  CHECK_KERNEL(use_matrix, reshape(a, 2, 3));
  CHECK_KERNEL(use_arrays);
}

__global__ void add(device_span<int> a, int amount) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < a.size()) a[i] += amount;
}
__global__ void add_raw(int* a) { a[threadIdx.x] += 10; }
__global__ void add_restricted(restrict_ptr<int> a) { a[threadIdx.x] += 100; }

template <class Body>
__global__ void call(Body body) {
  body();
}

bool is(dim3 d, unsigned x, unsigned y, unsigned z) { return d.x == x && d.y == y && d.z == z; }

void launches() {
  const stream s;
  const launch_config plain(2, 3), full({1, 2, 3}, dim3(4, 5), 16, s);
  CHECK(is(plain.grid, 2, 1, 1) && is(plain.block, 3, 1, 1) && plain.shared_bytes == 0);
  CHECK(is(full.grid, 1, 2, 3) && is(full.block, 4, 5, 1) && full.shared_bytes == 16);
  CHECK(full.stream.get() == s.get() && plain.on(s).stream.get() == s.get());
  CHECK(plain.shared(8).shared_bytes == 8 && plain.stream.get() == stream_ref().get());
  CHECK(is(cover(257).grid, 2, 1, 1) && is(cover(257).block, 256, 1, 1) && is(cover(9, 4).grid, 3, 1, 1));
  CHECK(is(cover({17, 33}).grid, 2, 3, 1) && is(cover(dim3(17, 33)).block, 16, 16, 1));
  CHECK(is(cover({4, 4, 4}, {2, 4, 1}).grid, 2, 1, 4));

  auto a = to_device(ints{0, 0});
  launch(add, plain, a, 1);
  launch(add, {1, 2, 0, s}, a.span(), 1);
  s.synchronize();
  launch(add, cover(0), a, 1);
  add<<<1, 2>>>(a, 1);
  launch(add_raw, {1, 2}, a);
  launch(add_raw, {1, 1}, a.subspan(1));
  launch(add_raw, {1, 1}, a + 1);
  launch(add_raw, {1, 1}, a.data());
  add_restricted<<<1, 1>>>(restricted(a));
  CHECK(to_vector(a) == ints{123, 33});

  device_buffer<int> none;
  THROWS(bad_launch, launch_config(-1, 1));
  THROWS(bad_launch, launch(add, {1, 2048}, a, 1));
  THROWS(unallocated, launch(add, plain, none, 1));
}

void lambdas() {
  managed_buffer<int> managed(1);
  const device_span<int> view = managed;
  const auto body = [=] __device__() { view[0] = 3; };
  launch(call<std::remove_const_t<decltype(body)>>, {1, 1}, body);
  synchronize();
  CHECK(managed[0] == 3);
}

#if CUGUARD_CHECKS
__global__ void read_at(device_span<int> out, device_span<const int> in, int i) { out[0] = in[i]; }

void faults() {
  auto out = to_device(ints{0});
  auto in = to_device(ints{1, 2, 3});
  launch(read_at, {1, 1}, out, in, -2);
  const auto e = error_of([] { synchronize(); });
  CHECK(e && e->kind() == errc::out_of_bounds && e->index() == -2 && e->extent() == 3);
  CHECK(e && e->status() == cudaSuccess && !e->context_lost());
  synchronize();  // A fault is thrown once.

  read_at<<<1, 1>>>(out, nullptr, 0);
  THROWS(unallocated, load(out));
  const device_buffer<int> unwritten(3);
  launch(read_at, {1, 1}, out, unwritten, 0);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  THROWS(uninitialized, throw_if_faulted());

  const device_span<const int> stale = in;
  in.resize(4);
  THROWS(stale_view, launch(read_at, {1, 1}, out, stale, 0));
  launch(read_at, {1, 1}, out, in, 2);
  CHECK(load(out) == 3);
}
#endif

}  // namespace

void check_kernels() {
  views();
  intrinsics<device_span<unsigned>>();
  intrinsics<device_ptr<unsigned>>();
  intrinsics<restrict_ptr<unsigned>>();
  launches();
  lambdas();
#if CUGUARD_CHECKS
  faults();
#endif
}

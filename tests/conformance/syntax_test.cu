// Unusual ways to declare and launch kernels.
#include <cstdint>
#include <type_traits>

#include "support.cuh"

namespace conformance::syntax {

using ints = std::vector<int>;

template <class T>
using exclusive = T* __restrict__;

template <class T>
__global__ void transfer(const T* __restrict__ in, T* __restrict__ out) {
  *out = *in;
}

template <class T>
__global__ void transfer(exclusive<const T> in, const exclusive<T> out, T factor) {
  *out = *in * factor;
}

template <>
__global__ void transfer<unsigned>(const unsigned* __restrict__ in, unsigned* __restrict__ out) {
  *out = *in + 1;
}

template __global__ void transfer<float>(const float* __restrict__, float* __restrict__);

template <class... T>
__global__ void add_all(int* __restrict__ out, const T* __restrict__... terms) {
  *out = (*terms + ...);
}

TEST(Syntax, KernelTemplatesTakeRestrictPointers) {
  const device_array<int> values(ints{5, 0, 0, 0, 0});
  int* const p = values.data();
  transfer<<<1, 1>>>(p, p + 1);
  transfer<int><<<1, 1>>>(p, p + 2, 3);
  transfer<<<1, 1>>>(reinterpret_cast<unsigned*>(p), reinterpret_cast<unsigned*>(p + 3));
  add_all<<<1, 1>>>(p + 4, p, p + 2, p + 3);
  EXPECT_EQ(values.read(), (ints{5, 5, 15, 6, 26}));
}

__device__ int is_aligned(const volatile void* address, unsigned bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

// clang-format off
// NOLINTBEGIN: these are written as few would write them
#ifndef __clang_analyzer__  // clang refuses some of these spellings in CUDA.
__device__ alignas(64) char aligned_global[3];
__constant__ alignas(32) char aligned_constant[3];

__global__ void measure_alignments(int* out) {
  __shared__ alignas(16) char after[3];
  alignas(32) __shared__ char before[3];
  __shared__ char beside alignas(64) [3];
  __shared__ __align__(128) char first[3], second[3];
  out[0] = is_aligned(after, 16) + is_aligned(before, 32) + is_aligned(beside, 64);
  out[1] = is_aligned(first, 128) + is_aligned(second, 128);
  out[2] = is_aligned(aligned_global, 64) + is_aligned(aligned_constant, 32);
}

TEST(Syntax, VariablesTakeAlignmentsOnEitherSideOfTheQualifier) {
  const device_array<int> aligned(3);
  measure_alignments<<<1, 1>>>(aligned.data());
  EXPECT_EQ(aligned.read(), (ints{3, 2, 2}));
}
#endif

template <int N, std::enable_if_t<N < 8, int> = 0>
__global__ void store(int* out) <% out<:0:> = N; %>

TEST(Syntax, TemplateArgumentsCompareAndShift) {
  const device_array<int> values(ints{9, 9, 9, 9});
  int* const p = values.data();
  constexpr int size = 3;
  store<size < 4><<<1, 1>>>(p);
  store<size>=4><<<1, 1>>>(p + 1);
  store<size << 1><<<size < 4, 2 >> 1>>>(p + 2);
  store<(size >> 1)><<<1, 1>>>(p + 3);
  EXPECT_EQ(values.read(), (ints{1, 0, 6, 1}));
}
// NOLINTEND
// clang-format on

__global__ void pass_through_unnamed_types(int* out) {
  __shared__ union {
    int whole;
    float real;
  } either;
  struct {
    int values[2];
  } __shared__ both;
  if (threadIdx.x == 0) either.whole = 5;
  both.values[threadIdx.x] = static_cast<int>(threadIdx.x) + 1;
  __syncthreads();
  out[threadIdx.x] = either.whole * both.values[1 - threadIdx.x];
}

TEST(Syntax, SharedVariablesMayHaveUnnamedTypes) {
  const device_array<int> values(2);
  pass_through_unnamed_types<<<1, 2>>>(values.data());
  EXPECT_EQ(values.read(), (ints{10, 5}));
}

}  // namespace conformance::syntax

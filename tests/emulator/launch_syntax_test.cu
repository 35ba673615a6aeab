#include <stdexcept>
#include <string>

#include "device_ints.hpp"

namespace {

struct view {
  int* data;
};

struct owner {
  explicit owner(int* memory) : data(memory) {}
  owner(owner&&) = default;
  operator view() const { return data ? view{data} : throw std::logic_error("unallocated"); }
  int* data;
};

template <class T>
__global__ void assign(view out, T value) {
  *out.data = static_cast<int>(value);
}

__global__ void overloaded(view out) { *out.data = 1; }
__global__ void overloaded(view out, int value, const float* = NULL) { *out.data = value; }

namespace nested {
template <int Factor, class, class = void, class... Terms>
static __global__ void __launch_bounds__(32) sum(int* __restrict__ const out, Terms... terms) {
  *out = Factor * (terms + ...);
}
}  // namespace nested

template <class T, std::enable_if_t<(sizeof(T) > 1), int> = 0>
__global__ void scale(T values[], int (*)(int), T scale) {
  values[0] *= scale;
}

template <int N>
__global__ void special(int* out) {
  *out = N;
}
template <>
__global__ void special<0>(int* out) {
  *out = -1;
}

__global__ void bump_own_copy(int* out, int value) { out[threadIdx.x] = ++value; }

#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

TEST(LaunchSyntax, DeducesTemplateArgumentsAndConvertsTheOthers) {
  const device_ints out(1);
  const owner buffer(out);
  assign<<<1, 1>>>(buffer, 7.0);
  EXPECT_EQ(out.read(), ints{7});
}

TEST(LaunchSyntax, AConversionThrowsAtTheLaunch) {
  EXPECT_THROW((assign<<<1, 1>>>(owner(nullptr), 1)), std::logic_error);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaSuccess);
}

TEST(LaunchSyntax, ResolvesOverloadsAndDefaultArguments) {
  const device_ints out(2);
  LAUNCH_ONE(overloaded, owner(out));
  LAUNCH_ONE(overloaded, {out + 1}, 5);
  EXPECT_EQ(out.read(), (ints{1, 5}));
}

TEST(LaunchSyntax, AcceptsEveryWayToNameAKernel) {
  const device_ints out(4);
  int* const p = out;
  void (*const table[])(int*) = {special<0>, special<4>};
  // clang-format off
  nested::sum<2, std::vector<int>><<<dim3{1, 1}, 64 >> 6>>>(p, 1, 2);
#ifndef __clang_analyzer__  // Only nvcc and the rewriter take this spelling.
  if (p) ::scale << <1, std::is_void_v<void>>> >(p, nullptr, 2);
#endif
  if (p) (*table[0])<<<1, 1>>>(p + 1);
  table[1]<<<1, 1, 0, nullptr>>>(p + 2);
  special<(2 > 1)><<<1, 1>>>(p + 3);
  // clang-format on
  EXPECT_EQ(out.read(), (ints{12, -1, 4, 1}));
}

TEST(LaunchSyntax, KeepsLinesAndLiterals) {
  const device_ints out(1);
  const int line = __LINE__;
  // clang-format off
  assign
      <<<1,
         1>>>(view{out}, __builtin_LINE());
  // clang-format on
  EXPECT_EQ(out.read(), ints{line + 4});
  EXPECT_EQ(std::string(R"x(")k<<<1, 1>>>())x").size(), 15U);
  EXPECT_STREQ(__builtin_FILE(), __FILE__);
}

TEST(LaunchSyntax, EachThreadHasItsOwnParameters) {
  const device_ints out(3);
  int* pointer = out;
  int value = 1;
  void* arguments[] = {&pointer, &value};
  ASSERT_EQ(cudaLaunchKernel(reinterpret_cast<const void*>(bump_own_copy), 1, 3, arguments), cudaSuccess);
  value = 9;
  EXPECT_EQ(out.read(), (ints{2, 2, 2}));
}

TEST(LaunchSyntax, NamesAKernelWithInternalLinkage) {
  const char* name = "";
  ASSERT_EQ(cudaFuncGetName(&name, reinterpret_cast<const void*>(bump_own_copy)), cudaSuccess);
  EXPECT_STREQ(name, "_ZN12_GLOBAL__N_113bump_own_copyEPii");
}

}  // namespace

// Unusual ways to declare and launch kernels.
#include <type_traits>

#include "support.cuh"

namespace conformance::syntax {

using ints = std::vector<int>;

template <class T>
using exclusive = T* __restrict__;

template <class T>
__global__ void transfer(const T* __restrict__ in, T* __restrict__ out);

template <class T>
__global__ void transfer(const T* __restrict__ const in, T* __restrict out) {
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

}  // namespace conformance::syntax

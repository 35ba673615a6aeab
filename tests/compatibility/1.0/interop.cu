// Thrust and libcu++.
#include <cuguard/cccl.hpp>
#include <cuguard/thrust.hpp>

#include <thrust/fill.h>
#ifndef CUGUARD_EMULATOR
#include <thrust/device_vector.h>
#endif

#include "check.hpp"

namespace {

using cuguard::from_cccl;
using cuguard::to_cccl;
using cuguard::to_vector;

void algorithms() {
  const cuguard::stream s;
  auto a = cuguard::to_device(ints(3));
  const auto stored = cuguard::exec_policy(s);
  thrust::fill(a.begin(), a.end(), 1);
  thrust::fill(cuguard::exec_policy(), a + 1, a.end(), 2);
  thrust::fill(stored, a + 2, a.end(), 3);
  CHECK(to_vector(a) == ints{1, 2, 3});
  if (CUGUARD_CHECKS) THROWS(out_of_bounds, thrust::fill(stored, a.begin(), a + 4, 0));

#ifndef CUGUARD_EMULATOR
  thrust::device_vector<int> vector(2, 5);
  const cuguard::device_span<int> view = cuguard::view(vector);
  cuguard::store(view, 1, 6);
  static_assert(same<decltype(cuguard::view(std::as_const(vector))), cuguard::device_span<const int>>);
  CHECK(to_vector(cuguard::view(std::as_const(vector))) == ints{5, 6});
#endif
}

__global__ void convert(cuguard::device_span<int> a) { from_cccl(to_cccl(a))[0] = to_cccl(a)[5]; }

void conversions() {
  auto a = cuguard::to_device(ints{0, 1, 2, 3, 4, 5});
  const cuda::std::span<int> span = to_cccl(a);
  CHECK(span.size() == 6 && span.data() == a.data() && to_cccl(a.subspan(2)).size() == 4);
  CHECK(to_vector(from_cccl(cuda::std::span<int, 2>(a.data(), 2))) == ints{0, 1});
  cuguard::launch(convert, {1, 1}, from_cccl(span));
  CHECK(cuguard::load(a) == 5);

  const auto strided = to_cccl(cuguard::reshape(a, 2, 3));
  static_assert(same<decltype(strided)::layout_type, cuda::std::layout_stride>);
  CHECK(strided.extent(0) == 2 && strided.stride(0) == 3 && strided.data_handle() == a.data());
  cuguard::pitched_buffer<int> matrix(2, 3);
  CHECK(to_cccl(matrix).stride(0) * sizeof(int) == matrix.pitch_bytes());
  const cuda::std::mdspan<int, cuda::std::dextents<std::size_t, 2>> dense(a.data(), 2, 3);
  CHECK(to_vector(from_cccl(dense).row(1)) == ints{3, 4, 5});

  const cuguard::stream s;
  const cuda::stream_ref theirs = to_cccl(s);
  CHECK(theirs.get() == s.get() && from_cccl(theirs).get() == s.get());
}

}  // namespace

void check_interop() {
  algorithms();
  conversions();
}

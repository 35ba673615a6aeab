// The policies that give the kernels cuguard's views.
#pragma once

#include <cuguard/in_kernel.hpp>
#include <cuguard/restrict_ptr.hpp>

namespace kernels {

struct checked_tiles {
  template <class Array>
  __device__ static auto tile(Array& storage) {
    return cuguard::checked(storage);
  }
  __device__ static float& at(const cuguard::device_mdspan<float, 2>& tile, int y, int x) {
    return tile(y, x);
  }
};

struct span_views : checked_tiles {
  template <class T>
  using array = cuguard::device_span<T>;
};

struct ptr_views : checked_tiles {
  template <class T>
  using array = cuguard::device_ptr<T>;
};

struct restrict_ptr_views : checked_tiles {
  template <class T>
  using array = cuguard::restrict_ptr<T>;
};

}  // namespace kernels

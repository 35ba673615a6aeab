// In release, each kernel over `x_views` must have the machine code of the same kernel over `x_twin`.
#include "instantiate.cuh"

namespace kernels {

/// Takes as many bytes of parameters as a span. Indexing it is the built-in `[]` of its pointer.
template <class T>
struct pointer_and_size {
  T* pointer;
  std::size_t size;

  __device__ operator T*() const { return pointer; }
};

struct span_twin : raw_views {
  template <class T>
  using array = pointer_and_size<T>;
};
struct ptr_twin : raw_views {};
struct restrict_ptr_twin : restrict_views {};

template struct instantiate<span_views>;
template struct instantiate<span_twin>;
template struct instantiate<ptr_views>;
template struct instantiate<ptr_twin>;
template struct instantiate<restrict_ptr_views>;
template struct instantiate<restrict_ptr_twin>;

// The tiles of `tiled_gemm` are mdspans with constant extents. The rest covers those that are parameters.

struct mdspan_views {
  template <class T>
  using array = cuguard::device_mdspan<T, 2>;

  template <class T>
  __device__ static T& at(const array<T>& matrix, int y, int x) {
    return matrix(y, x);
  }
};

struct mdspan_twin {
  template <class T>
  struct array {
    T* pointer;
    std::size_t size, rows, columns, pitch;
  };

  /// The formula in the documentation of `cudaMallocPitch`.
  template <class T>
  __device__ static T& at(const array<T>& matrix, std::size_t y, std::size_t x) {
    return ((T*)((char*)matrix.pointer + y * matrix.pitch))[x];
  }
};

template <class V>
__global__ void pitched_stencil(array<V, float> out, array<V, const float> in, int n) {
  const int x = global_x();
  const int y = global_y();
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  V::at(out, y, x) = 0.2f * (V::at(in, y, x) + V::at(in, y, x - 1) + V::at(in, y, x + 1) +
                             V::at(in, y - 1, x) + V::at(in, y + 1, x));
}

template <class V>
__global__ void pitched_gemm(array<V, float> c, array<V, const float> a, array<V, const float> b, int n) {
  const int x = global_x();
  const int y = global_y();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += V::at(a, y, k) * V::at(b, k, x);
  V::at(c, y, x) = sum;
}

std::array<const void*, 4> pitched_kernels() {
  return {address(&pitched_stencil<mdspan_views>), address(&pitched_stencil<mdspan_twin>),
          address(&pitched_gemm<mdspan_views>), address(&pitched_gemm<mdspan_twin>)};
}

}  // namespace kernels

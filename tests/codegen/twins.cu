// In release, each kernel over `x_views` must have the machine code of the same kernel over `x_twin`.
#include "instantiate.cuh"

#include <cuguard/checked_array.hpp>
#include <cuguard/intrinsics.hpp>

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

struct strided_views {
  template <class T>
  using array = cuguard::strided_span<T, 2>;

  template <class T>
  __device__ static T& at(const array<T>& matrix, int y, int x) {
    return matrix(y, x);
  }
};

struct strided_twin {
  template <class T>
  struct array {
    T* pointer;
    std::size_t size, extents[2];
    std::ptrdiff_t strides[2];
  };

  template <class T>
  __device__ static T& at(const array<T>& matrix, std::ptrdiff_t y, std::ptrdiff_t x) {
    return *(T*)((char*)matrix.pointer + (y * matrix.strides[0] + x * matrix.strides[1]));
  }
};

struct line_views : mdspan_views {
  __device__ static auto row(const array<const float>& matrix, int y) { return matrix.row(y); }
  __device__ static auto column(const array<const float>& matrix, int x) { return matrix.column(x); }
  __device__ static auto window(const array<float>& matrix, int y, int x) {
    return matrix.window({y, x}, {8, 8});
  }
};

struct line_twin : mdspan_twin {
  struct line {
    const float* pointer;
    std::ptrdiff_t pitch;

    __device__ const float& operator[](std::ptrdiff_t y) const {
      return *(const float*)((const char*)pointer + y * pitch);
    }
  };

  __device__ static const float* row(const array<const float>& matrix, int y) { return &at(matrix, y, 0); }
  __device__ static line column(const array<const float>& matrix, int x) {
    return {matrix.pointer + x, static_cast<std::ptrdiff_t>(matrix.pitch)};
  }
  __device__ static array<float> window(const array<float>& matrix, int y, int x) {
    return {&at(matrix, y, x), 64, 8, 8, matrix.pitch};
  }
};

template <class V>
__global__ void row_by_column(array<V, float> c, array<V, const float> a, array<V, const float> b, int n) {
  const auto row = V::row(a, global_y());
  const auto column = V::column(b, global_x());
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += row[k] * column[k];
  V::at(c, global_y(), global_x()) = sum;
}

template <class V>
__global__ void clear_window(array<V, float> matrix, int y, int x) {
  V::at(V::window(matrix, y, x), global_y(), global_x()) = 0;
}

struct tile_views {
  using tile = cuguard::checked_array<float, 16, 17>;
  using bins = cuguard::checked_array<unsigned, 64>;
};
struct tile_twin {
  using tile = float[16][17];
  using bins = unsigned[64];
};

template <class V>
__global__ void transposed_product(float* out, const float* in) {
  __shared__ typename V::tile tile;
  tile[threadIdx.y][threadIdx.x] = in[global_x()];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tile[threadIdx.y][k] * tile[k][threadIdx.x];
  out[global_x()] = sum;
}

template <class V>
__global__ void shared_bins(unsigned* out, const unsigned* in) {
  __shared__ typename V::bins bins;
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[global_x()]], 1U);
  atomicAdd(bins + in[global_y()], 1U);
  __syncthreads();
  out[global_x()] = bins[threadIdx.x];
}

std::array<const void*, 12> strided_and_array_kernels() {
  return {address(&pitched_stencil<strided_views>), address(&pitched_stencil<strided_twin>),
          address(&pitched_gemm<strided_views>),    address(&pitched_gemm<strided_twin>),
          address(&row_by_column<line_views>),      address(&row_by_column<line_twin>),
          address(&clear_window<line_views>),       address(&clear_window<line_twin>),
          address(&transposed_product<tile_views>), address(&transposed_product<tile_twin>),
          address(&shared_bins<tile_views>),        address(&shared_bins<tile_twin>)};
}

std::array<const void*, 4> pitched_kernels() {
  return {address(&pitched_stencil<mdspan_views>), address(&pitched_stencil<mdspan_twin>),
          address(&pitched_gemm<mdspan_views>), address(&pitched_gemm<mdspan_twin>)};
}

}  // namespace kernels

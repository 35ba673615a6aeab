// The kernels with every check on, beside raw pointers and libcu++'s checked span.
#define CCCL_ENABLE_ASSERTIONS

#include "cuguard_suite.cuh"
#include "row_column_gemm.cuh"

#include <cuda/std/span>

namespace kernels {

/// No `launch` vouches for these views, so the kernel itself asks whether they are stale.
struct with_chevrons : variant<span_views> {
  template <class Kernel, class... Buffers>
  static void launch(Kernel kernel, dim3 grid, dim3 block, int n, Buffers&... buffers) {
    kernel<<<grid, block>>>(buffers.span()..., n);
    check(cudaGetLastError());
  }
};

/// The kernel also records which elements it writes, except in a histogram, which starts as zeros.
struct first_write : with_launch<span_views> {
  static constexpr bool fresh_output = true;
};

struct std_span_views {
  template <class T>
  using array = cuda::std::span<T>;

  template <class Row, std::size_t N>
  __device__ static auto tile(Row (&storage)[N]) {
    return cuda::std::span<Row, N>(storage);
  }
  template <class Tile>
  __device__ static float& at(const Tile& rows, int y, int x) {
    return tile(rows[y])[x];
  }
};

struct with_std_spans : variant<std_span_views> {
  template <class Kernel, class... Buffers>
  static void launch(Kernel kernel, dim3 grid, dim3 block, int n, Buffers&... buffers) {
    kernel<<<grid, block>>>(span_of(buffers.data(), buffers.size())..., n);
    check(cudaGetLastError());
  }

  template <class T>
  static cuda::std::span<T> span_of(T* first, std::size_t n) {
    return {first, n};
  }
};

}  // namespace kernels

int main(int argc, char** argv) {
  using namespace kernels;
  return suite<cuguard_memory>(repetitions)
      .with<row_column_gemm_workload, with_launch<span_views>, with_chevrons>("span", "chevrons")
      .run<with_pointers<raw_views>, with_launch<span_views>, with_launch<ptr_views>, with_chevrons,
           first_write, with_std_spans>(argc, argv, "raw", "span", "ptr", "chevrons", "first_write",
                                        "std_span");
}

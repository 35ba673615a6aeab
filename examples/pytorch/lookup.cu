// The kernel. It sees views and no tensors, so nvcc need not read PyTorch's large headers.
#include "lookup.hpp"

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

using cuguard::strided_span;

template <class T>
__global__ void lookup_kernel(strided_span<T, 2> out, strided_span<const T, 2> table,
                              strided_span<const std::int64_t> rows, strided_span<const T, 2> scale) {
  const std::size_t element = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (element >= out.size()) return;
  const std::size_t i = element / out.extent(1);
  const std::size_t j = element % out.extent(1);
  const std::int64_t row = rows[i];
  out(i, j) = table(row, j) * scale(i, j);
}

template <class T>
void lookup(strided_span<T, 2> out, strided_span<const T, 2> table, strided_span<const std::int64_t> rows,
            strided_span<const T, 2> scale, cuguard::stream_ref on) {
  cuguard::launch(lookup_kernel<T>, cuguard::cover(out.size()).on(on), out, table, rows, scale);
}

#define INSTANTIATE_LOOKUP(T)                                                                          \
  template void lookup(strided_span<T, 2>, strided_span<const T, 2>, strided_span<const std::int64_t>, \
                       strided_span<const T, 2>, cuguard::stream_ref)

INSTANTIATE_LOOKUP(float);
INSTANTIATE_LOOKUP(double);
INSTANTIATE_LOOKUP(c10::Half);
INSTANTIATE_LOOKUP(c10::BFloat16);

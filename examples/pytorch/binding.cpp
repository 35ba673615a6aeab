// Turns tensors into views, and gives Python the operators torch.ops.cuguard_example.*.
#include "lookup.hpp"

#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <c10/core/DeviceGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>
#include <cuguard/torch.hpp>

namespace {

template <class T>
void lookup_as(const at::Tensor& out, const at::Tensor& table, const at::Tensor& rows,
               const at::Tensor& scale) {
  const auto out_view = cuguard::borrow<T, 2>("out", out);
  const auto table_view = cuguard::borrow<const T, 2>("table", table);
  const auto rows_view = cuguard::borrow<const std::int64_t, 1>("rows", rows);
  const auto scale_view = cuguard::borrow<const T, 2>("scale", scale);
  lookup(out_view, table_view, rows_view, scale_view, c10::cuda::getCurrentCUDAStream());
}

void lookup_tensors(const at::Tensor& out, const at::Tensor& table, const at::Tensor& rows,
                    const at::Tensor& scale) {
  const c10::DeviceGuard device(out.device());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, out.scalar_type(), "lookup",
                                  [&] { lookup_as<scalar_t>(out, table, rows, scale); });
}

}  // namespace

TORCH_LIBRARY(cuguard_example, library) {
  library.def("lookup(Tensor(a!) out, Tensor table, Tensor rows, Tensor scale) -> ()");
  library.def("throw_if_faulted", [] { cuguard::throw_if_faulted(); });
}

TORCH_LIBRARY_IMPL(cuguard_example, CUDA, library) { library.impl("lookup", &lookup_tensors); }

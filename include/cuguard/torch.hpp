// Views of PyTorch's tensors. The tensor's type is a template parameter, so no header of PyTorch is needed
// here.
#pragma once

#include <cuguard/borrow.hpp>
#include <cuguard/detail/tensor_element.hpp>

#include <cstdint>

namespace cuguard {
namespace detail {

/// A tensor, for the untyped half of the library. One that is not defined has no other property.
struct tensor_info {
  bool defined = false;
  bool on_cuda = false;
  std::int64_t device = 0;
  std::int64_t rank = 0;
  const char* scalar_type = "";
  // PyTorch can note that elements are to be conjugated or negated, and leave the memory as it is.
  bool conjugated = false;
  bool negated = false;
};

/// Throws unless a kernel on the current device can use the tensor as an array of that type and rank.
void expect_tensor(label name, const tensor_info& tensor, tensor_element wanted, std::size_t rank, site at);

template <class Tensor, class = void>
inline constexpr bool has_lazy_signs = false;
template <class Tensor>
inline constexpr bool has_lazy_signs<Tensor, std::void_t<decltype(std::declval<const Tensor&>().is_conj())>> =
    true;

template <class Tensor>
tensor_info describe_tensor(const Tensor& tensor) {
  tensor_info info;
  info.defined = tensor.defined();
  if (!info.defined) return info;
  info.on_cuda = tensor.is_cuda();
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): PyTorch numbers devices with an int8_t
  if (info.on_cuda) info.device = tensor.get_device();
  info.rank = tensor.dim();
  info.scalar_type = toString(tensor.scalar_type());  // PyTorch's, found through its argument.
  if constexpr (has_lazy_signs<Tensor>) {
    info.conjugated = tensor.is_conj();
    info.negated = tensor.is_neg();
  }
  return info;
}

}  // namespace detail

inline namespace CUGUARD_MODE {

/// A named view of an `at::Tensor` with its sizes and strides, so it may be transposed, sliced or expanded.
/// It does not keep the tensor alive, and does not wait.
///
/// Throws `unallocated` if the tensor is not defined, `wrong_memory_space` or `wrong_device` unless it is on
/// the current CUDA device, and `size_mismatch` unless it has `Rank` axes and elements of type T.
template <class T, std::size_t Rank = 1, class Tensor,
          class = decltype(std::declval<const Tensor&>().scalar_type())>
strided_span<T, Rank> borrow(detail::label name, const Tensor& tensor,
                             source_line at = detail::site::here()) {
  detail::expect_tensor(name, detail::describe_tensor(tensor), detail::tensor_element_of<T>(), Rank, at);
  std::int64_t extents[Rank] = {};
  std::int64_t strides[Rank] = {};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    extents[axis] = tensor.size(static_cast<std::int64_t>(axis));
    strides[axis] = tensor.stride(static_cast<std::int64_t>(axis));
  }
  return cuguard::borrow(name, static_cast<T*>(tensor.data_ptr()), extents, strides, at);
}

}  // namespace CUGUARD_MODE
}  // namespace cuguard

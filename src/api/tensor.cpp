#include "api/call.hpp"
#include "report/tensor_messages.hpp"

#include <cuguard/torch.hpp>

namespace cuguard::detail {
namespace {

/// The name of PyTorch's own class `c10::Half` is `Half`.
std::string_view unqualified_name(element type) {
  std::string_view text = type.signature;
  text.remove_prefix(text.find_last_of(": ") + 1);
  return text.substr(0, text.find(']'));
}

}  // namespace

void expect_tensor(label name, const tensor_info& tensor, tensor_element wanted, std::size_t rank, site at) {
  if (!tensor.defined) raise(report_undefined_tensor(name), at);
  if (!tensor.on_cuda) raise(report_tensor_not_on_cuda(name), at);

  int current = 0;
  check_call(cudaGetDevice(&current), {"borrow", at});
  if (tensor.device != current) raise(report_tensor_on_other_device(name, tensor.device, current), at);

  const std::string_view scalar_type =
      wanted.scalar_type != nullptr ? wanted.scalar_type : unqualified_name(wanted.type);
  if (scalar_type != tensor.scalar_type)
    raise(report_tensor_type(name, tensor.scalar_type, wanted.type, scalar_type), at);
  if (static_cast<std::size_t>(tensor.rank) != rank) raise(report_tensor_rank(name, tensor.rank, rank), at);
  if (tensor.conjugated || tensor.negated) raise(report_lazy_tensor(name, tensor.conjugated), at);
}

}  // namespace cuguard::detail

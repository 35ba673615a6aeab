#include "report/phrases.hpp"
#include "report/tensor_messages.hpp"

namespace cuguard::detail {
namespace {

std::string tensor_called(label name) {
  return name.text.empty() ? "the tensor" : "tensor " + in_quotes(name.text);
}

}  // namespace

report report_undefined_tensor(label name) {
  return report(errc::unallocated, tensor_called(name) + " is not defined")
      .hint("if it is optional, test defined(), and pass nullptr for its view");
}

report report_tensor_not_on_cuda(label name) {
  return report(errc::wrong_memory_space, tensor_called(name) + " is not on a CUDA device")
      .hint("move it there first, with .cuda()");
}

report report_tensor_on_other_device(label name, long long home, int current) {
  return report(errc::wrong_device,
                cat(tensor_called(name), " is on device ", home, ", and the current device is ", current))
      .hint("make its device current with a c10::cuda::CUDAGuard, or move it with .to(device)");
}

report report_tensor_type(label name, std::string_view held, element type, std::string_view wanted) {
  return report(errc::size_mismatch, cat(tensor_called(name), " has elements of type ", held,
                                         ", and is borrowed as ", type_name(type), ", which is ", wanted))
      .hint("convert it with .to(dtype), or choose the view's type by its scalar_type()");
}

report report_tensor_rank(label name, long long held, std::size_t wanted) {
  return report(errc::size_mismatch,
                cat(tensor_called(name), " has rank ", held, ", and is borrowed with rank ", wanted))
      .hint(held == 0 ? "a view has at least one axis: give the tensor one with .unsqueeze(0)"
                      : cat("write borrow<T, ", held, ">, or reshape the tensor"));
}

report report_lazy_tensor(label name, bool conjugated) {
  return report(errc::size_mismatch, cat(tensor_called(name), " is a ", conjugated ? "conjugated" : "negated",
                                         " view, so its memory does not hold its values"))
      .hint(cat("borrow the result of its ", conjugated ? "resolve_conj()" : "resolve_neg()"));
}

}  // namespace cuguard::detail

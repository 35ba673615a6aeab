// Reports of a tensor that cannot be borrowed as asked.
#pragma once

#include "report/report.hpp"

#include <cuguard/element.hpp>

namespace cuguard::detail {

report report_undefined_tensor(label name);
report report_tensor_not_on_cuda(label name);
report report_tensor_on_other_device(label name, long long home, int current);
/// `held` and `wanted` are PyTorch's names for scalar types.
report report_tensor_type(label name, std::string_view held, element type, std::string_view wanted);
report report_tensor_rank(label name, long long held, std::size_t wanted);
report report_lazy_tensor(label name, bool conjugated);

}  // namespace cuguard::detail

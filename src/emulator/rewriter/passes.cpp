#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {

void rewrite(source& code, bool is_watched) {
  if (!code.errors().empty()) return;
  reject_unsupported(code);
  allow_recursion(code);
  rewrite_case_labels(code);
  rewrite_cub_headers(code);
  rewrite_loops(code);
  rewrite_volatile_stores(code);
  rewrite_kernels(code);
  if (is_watched) rewrite_named_arrays(code);
  rewrite_shared_variables(code, is_watched);
  register_device_variables(code, is_watched);
  rewrite_launches(code);
}

}  // namespace cuguard::detail::emulator

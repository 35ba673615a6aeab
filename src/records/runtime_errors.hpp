// What to say of a CUDA call that failed. If a kernel has crashed, that is the launches which may have.
#pragma once

#include "report/report.hpp"

namespace cuguard::detail {

/// Also clears the thread's last error.
report describe_status(cudaError_t status, const char* call);

/// For a destructor, which cannot throw: queues the failure of a call.
void check_later(cudaError_t status, const char* call) noexcept;

inline constexpr const char* buffer_destructor = "a buffer's destructor";

}  // namespace cuguard::detail

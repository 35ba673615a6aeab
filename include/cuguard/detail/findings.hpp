// Gathers faults and warnings for a test. It knows nothing of a test framework.
#pragma once

#include <cuguard/error.hpp>

#include <optional>
#include <vector>

namespace cuguard::detail {

/// Waits for the current device and every other that the library has used, and returns all that the waits
/// throw. It does not start CUDA.
std::vector<error> collect_all_faults(site at);

/// `cudaGetLastError`, but it does not start CUDA.
cudaError_t take_last_error();

/// From now on each warning is thrown, unless the environment has chosen otherwise.
void throw_warnings_by_default();

/// Runs `statement` and waits. Says what went wrong, or nothing if all that it caused is of that kind.
std::optional<std::string> find_unmet_fault(errc kind, const std::function<void()>& statement, site at);

}  // namespace cuguard::detail

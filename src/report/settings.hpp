// The environment variables. A value that means nothing is complained of once, and the default is used.
#pragma once

#include <chrono>
#include <cstddef>

namespace cuguard::detail::settings {

enum class warning_policy { pass_on, raise, drop };

/// CUGUARD_WARNINGS.
warning_policy warnings();
/// Whether CUGUARD_ON_FAULT is `trap`.
bool traps_on_fault();
/// Whether CUGUARD_TRACKING is `on`. It is read once.
bool tracks();
/// CUGUARD_HANG_SECONDS: how long after a fault the device has to finish its work. Zero for no limit.
std::chrono::seconds hang_limit();
/// CUGUARD_COPY_THREADS.
std::size_t copy_threads();
/// Whether CUDA_LAUNCH_BLOCKING is 1.
bool launches_block();

}  // namespace cuguard::detail::settings

// The most recent launches, so that a fault can be traced to its line.
#pragma once

#include "report/info.hpp"

#include <cuguard/launch.hpp>

namespace cuguard::detail {

/// The kernel's mangled name. Looked up once and early, because a lost context no longer answers.
const std::string& kernel_name(const kernel_ref& kernel);

/// Returns the launch's number, which is never 0.
std::uint32_t log_launch(const launch_info& launch);
/// For one that the runtime took. Only a wait that starts after this is sure to cover it.
void mark_submitted(std::uint32_t number);
/// Both in one step, for a launch whose kernel needs no number.
void log_submitted(const launch_info& launch);
/// For one that the runtime refused.
void forget_launch(std::uint32_t number);

std::uint64_t submitted_launches() noexcept;
std::uint32_t last_launch_number() noexcept;
inline bool not_after(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>((b - a) << 1) >= 0;
}

/// Drops the launches that a wait has covered: the submissions up to `last` on one stream, or with a null
/// `stream` on the whole device.
void settle_launches(std::uint64_t last, int device, cudaStream_t stream);

/// The launch of that number, if it is captured or no wait has settled it.
std::optional<launch_info> find_open_launch(std::uint32_t number);
/// All that no wait has settled, oldest first.
std::vector<launch_info> unsettled_launches();
std::vector<launch_info> captured_launches();

}  // namespace cuguard::detail

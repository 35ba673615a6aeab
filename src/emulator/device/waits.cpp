// The way from a kernel's barriers and warp functions into the scheduler.
#include <unwind.h>

#include <cuguard/emulator/trap.hpp>

#include "device/block.hpp"
#include "device/digest.hpp"
#include "device/wait_report.hpp"

namespace cuguard::detail::emulator {
namespace {

// The line alone would join lanes that called one helper from the two sides of a branch.
std::uint64_t digest_of_callers(call_site site) noexcept {
  digest path;
  path.add(static_cast<std::uint64_t>(site.line));
  const auto add_frame = [](_Unwind_Context* frame, void* total) {
    static_cast<digest*>(total)->add(_Unwind_GetIP(frame));
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(add_frame, &path);
  return path.value();
}

block& reach_barrier(const void* return_address) noexcept {
  block& running = block::running();
  if (running_observer) running_observer->thread_reaches_barrier(return_address);
  return running;
}

// Out of line, so that a kernel without an observer calls nothing and saves no registers before its switch.
[[gnu::noinline]] void wait_at_observed_barrier(call_site site, const void* return_address) noexcept {
  reach_barrier(return_address).wait_at_barrier(wait_kind::barrier, site);
}

}  // namespace

void wait_at_barrier(call_site site) noexcept {
  if (running_observer || !in_kernel()) return wait_at_observed_barrier(site, __builtin_return_address(0));
  block::running().wait_at_barrier(wait_kind::barrier, site);
}

barrier_votes vote_at_barrier(bool in_favour, call_site site) noexcept {
  return reach_barrier(__builtin_return_address(0)).vote_at_barrier(in_favour, site);
}

void wait_at_grid_barrier(call_site site) noexcept {
  block& running = reach_barrier(__builtin_return_address(0));
  if (!this_block.is_cooperative) {
    report_bad_call(
        "a kernel synchronized its grid, but was not launched with cudaLaunchCooperativeKernel "
        "or config.cooperative()",
        site);
    running.abort(cudaErrorLaunchFailure);
  }
  running.wait_at_grid_barrier(site);
}

warp_result meet_in_warp(warp_operation operation, unsigned mask, call_site site, std::uint64_t operand,
                         unsigned source_lane) noexcept {
  return block::running().meet_in_warp(operation, mask, site, operand, source_lane);
}

std::uint64_t meet_in_tile(unsigned size, std::uint64_t value, unsigned source_rank,
                           call_site site) noexcept {
  return block::running().meet_in_tile({size, value, source_rank}, site);
}

unsigned converged_lanes(call_site site) noexcept {
  return meet_in_warp(warp_operation::converge, ~0U, site, digest_of_callers(site)).lanes;
}

void yield_thread(call_site site) noexcept { block::running().yield(site); }
void exit_thread() noexcept { block::running().exit_thread(); }
void abort_kernel(cudaError_t status) noexcept { block::running().abort(status); }

void reject_call(const char* mistake, call_site site) noexcept {
  block& running = block::running();
  report_bad_call(mistake, site);
  running.abort(cudaErrorIllegalInstruction);
}

}  // namespace cuguard::detail::emulator

// The way from a kernel's warp functions into the scheduler.
#include <unwind.h>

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

}  // namespace

warp_result meet_in_warp(const warp_request& request, call_site site) noexcept {
  block& running = block::running();
  if ((request.mask >> this_lane() & 1) == 0)
    reject_call("a thread called a warp function with a mask that leaves out its own lane", site);
  return running.meet_in_warp(request, site);
}

unsigned converged_lanes(call_site site) noexcept {
  return block::running().meet_in_warp({warp_operation::converge, ~0U, digest_of_callers(site)}, site).lanes;
}

void reject_call(const char* mistake, call_site site) noexcept {
  block& running = block::running();
  report_bad_call(mistake, site);
  running.abort(cudaErrorIllegalInstruction);
}

}  // namespace cuguard::detail::emulator

// Reports of an event that cannot do what was asked of it.
#include "report/launch_messages.hpp"
#include "report/text.hpp"

namespace cuguard::detail {

report report_null_event() {
  return report(errc::unallocated, "the event to wait for is null")
      .hint("create it first. Some frameworks create an event only when it is first recorded");
}

report report_untimed_event(const char* which) {
  return report(errc::cuda,
                cat("the ", which, " event of elapsed_ms was made with no_timing, and keeps no time"))
      .hint("make both events without no_timing");
}

}  // namespace cuguard::detail

#include "records/allocations.hpp"
#include "report/messages.hpp"
#include "report/text.hpp"

#include <cuguard/memory_usage.hpp>

namespace cuguard {

memory_usage live_allocations() {
  memory_usage usage;
  for (detail::buffer_info& b : detail::live_buffers()) {
    const bool on_host = b.is_on_host();
    const detail::site at = is_users_line(b.allocated) ? b.allocated : detail::site{"", 0};
    usage.device_bytes += on_host ? 0 : b.bytes();
    usage.allocations.push_back(
        {std::move(b.name), b.rows * b.cols, b.bytes(), b.device, on_host, at.file, at.line});
  }
  usage.peak_device_bytes = detail::records_lock().peak_device_bytes();
  return usage;
}

std::string to_string(const memory_usage& usage) { return detail::describe_usage(usage); }

}  // namespace cuguard

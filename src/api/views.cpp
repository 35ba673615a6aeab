// What the inline code of views and owners calls on the host.
#include "api/call.hpp"
#include "api/extents.hpp"
#include "checks/shadow.hpp"
#include "checks/stream_order.hpp"
#include "report/messages.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {
namespace {

/// A host function has its place in a stream, so the transfers that are pending may all come after it.
bool runs_host_functions() {
  thread_local const bool is_drivers_thread = is_in_host_function();
  return is_drivers_thread;
}

}  // namespace

void throw_size_overflow(count n, element type, site at) { raise(report_size_overflow(n, type), at); }

void expect_countable(const std::ptrdiff_t* extents, std::size_t rank, element type, site at) {
  expect_extents_fit(extents, rank, type, at);
}

void throw_fault(fault what, word index, word extent, word detail, record_id id, element type, site at) {
  raise(report_access({what, index, extent, detail, id, type, find_buffer(id)}), at);
}

void throw_host_access(const volatile void* base, std::ptrdiff_t index, std::size_t extent, record_id id,
                       element type, site at) {
  const failed_access access{fault::index, static_cast<word>(index), extent, address_of(base), id,
                             type,         find_buffer(id)};
  raise(report_host_access(access), at);
}

void check_host_access(record_id id, bool freed, const volatile void* address, bool writes, word index,
                       word extent, element type, site at) {
  if (freed) throw_fault(fault::stale, index, extent, 0, id, type, at);
  if (runs_host_functions()) return;
  if (const auto transfer = transfer_in_flight(id, address_of(address), type.bytes, writes))
    raise(report_early_host_access({fault::index, index, extent, 0, id, type, find_buffer(id)}, *transfer),
          at);
}

bool is_clear_of_transfers(record_id id, const volatile void* first, std::size_t bytes, bool writes) {
  return runs_host_functions() || !transfer_in_flight(id, address_of(first), bytes, writes);
}

void mark_exposed(record_id id, const volatile void* first, std::size_t bytes) {
  const auto memory = shadow::tracked(id);
  if (!memory) return;
  const std::size_t begin = memory->offset_of(bytes_of(first));
  blaming({"data", {}}, [&] { memory->expose(begin, begin + bytes); });
}

}  // namespace cuguard::detail

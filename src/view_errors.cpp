// What the inline code of views and owners calls when a check fails on the host.
#include "records.hpp"
#include "report/report.hpp"

#include <cuguard/detail/bounds.hpp>

#include <algorithm>

namespace cuguard::detail {

void throw_size_overflow(count n, element type, site at) { raise(report_size_overflow(n, type), at); }

void expect_countable(const std::ptrdiff_t* extents, std::size_t rank, element type, site at) {
  for (std::size_t axis = 0; axis < rank; ++axis) {
    type.bytes *= std::max<std::size_t>(checked_size(extents[axis], type, at), 1);
  }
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

}  // namespace cuguard::detail

// Reports of uses that nothing orders.
#include "report/messages.hpp"
#include "report/phrases.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

std::string stream_of(const use_info& use) {
  if (use.handle == cudaStreamLegacy) return "the default stream";
  if (use.handle == cudaStreamPerThread) return "a per-thread default stream";
  const std::string created = place(use.stream_created);
  return created.empty() ? cat("stream ", use.handle) : cat("stream ", use.handle, " from ", created);
}

std::string actor(const use_info& use) {
  return use.kernel != nullptr ? kernel_title(*use.kernel) : use.call;
}

std::string deed(const use_info& use) {
  if (use.kind == use_kind::free) return "frees it";
  if (use.kind == use_kind::kernel) return use.writes ? "may write it" : "may read it";
  return use.writes ? "writes it" : "reads it";
}

std::string summary(const use_info& use) {
  const std::string line = use.kind == use_kind::free ? "" : place(use.at) + ", ";
  return cat(line, actor(use), ' ', deed(use), " on ", stream_of(use));
}

std::string shared_elements(const use_info& a, const use_info& b, const buffer_info& buffer) {
  const auto base = reinterpret_cast<std::uintptr_t>(buffer.data);
  const std::size_t begin = std::max(a.bytes.begin, b.bytes.begin) - base;
  const std::size_t end = std::min(a.bytes.end, b.bytes.end) - base;
  if (!buffer.has_rows() && (a.bytes.has_gaps() || b.bytes.has_gaps())) return "some elements of ";
  if (begin >= end || buffer.has_rows() || end - begin == buffer.bytes()) return {};
  return cat("elements ", begin / buffer.type.bytes, " to ",
             (end + buffer.type.bytes - 1) / buffer.type.bytes, " of ");
}

}  // namespace

report report_unordered(const use_info& earlier, const use_info& later,
                        const std::optional<buffer_info>& buffer) {
  const std::string what = buffer ? shared_elements(earlier, later, *buffer) + subject(*buffer) : "a buffer";
  report finding(
      errc::unordered,
      later.kind == use_kind::free
          ? cat(what, " was freed on its stream while ", actor(earlier), " still used it on another")
          : cat(actor(later), " started on ", what, " before ", actor(earlier), " had finished"));
  finding.deferred = true;
  finding.add("earlier", summary(earlier)).add("later", summary(later));
  add_life(finding, buffer);
  return finding.hint(cat("record an event on the earlier stream after ", place(earlier.at),
                          ", and make the later stream wait for it before ",
                          later.kind == use_kind::free ? "the buffer dies" : place(later.at)));
}

report report_early_host_access(const failed_access& access, const use_info& transfer) {
  report finding(errc::unordered, cat("the host used index ", access.index, " of ",
                                      access.buffer ? subject(*access.buffer) : "a buffer", " before ",
                                      actor(transfer), " had finished"));
  finding.info.index = static_cast<std::ptrdiff_t>(access.index);
  finding.info.extent = access.extent;
  finding.add("earlier", summary(transfer));
  add_life(finding, access.buffer);
  return finding.hint(cat("synchronize that stream, or an event recorded on it, first",
                          transfer.writes ? "" : "; to only read meanwhile, go through a const view"));
}

}  // namespace cuguard::detail

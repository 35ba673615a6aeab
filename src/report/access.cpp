// Reports of a view that was used wrongly, in a kernel or on the host.
#include "phrases.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

std::ptrdiff_t signed_index(const failed_access& a) { return static_cast<std::ptrdiff_t>(a.index); }

bool is_null(const failed_access& a) {
  const bool has_address = a.what == fault::index && a.detail != 0;
  return a.id == 0 && a.extent == 0 && !has_address && (a.what == fault::index || a.what == fault::axis);
}

std::string name_of(const failed_access& a) {
  if (a.buffer) return name_of(*a.buffer);
  if ((a.id & dynamic_shared_bit) != 0) return "the dynamic shared memory";
  if ((a.id & array_bit) != 0) return "an array";
  if (a.id == 0) return "a view";
  // Its record has been reused, or belongs to a copy of cuguard in another shared library.
  return a.what == fault::stale ? "a buffer that was freed long ago" : "a buffer";
}

std::string subject(const failed_access& a) { return cat(name_of(a), " (", contents(a.extent, a.type), ')'); }

/// Where a view that is not the whole of its buffer lies in it.
std::string position_in_buffer(const failed_access& a) {
  if (!a.buffer || a.buffer->borrowed) return {};
  const buffer_facts& whole = *a.buffer;
  if (a.what == fault::axis) return "of " + subject(whole);
  if (a.what != fault::index && a.what != fault::unwritten) return {};
  const word offset = a.detail - reinterpret_cast<word>(whole.data);
  if (offset == 0 && a.extent == whole.cols && a.type.bytes == whole.type.bytes) return {};
  if (whole.kind == memory::pitched && whole.pitch != 0) {
    const word at = offset + (a.what == fault::unwritten ? a.index * a.type.bytes : 0);
    return cat("row ", at / whole.pitch, " of ", subject(whole));
  }
  return offset % whole.type.bytes == 0
             ? cat("starts at element ", offset / whole.type.bytes, " of ", subject(whole))
             : cat("starts at byte ", offset, " of ", subject(whole));
}

std::string index_hint(const failed_access& a) {
  const std::ptrdiff_t index = signed_index(a);
  constexpr std::ptrdiff_t near = 1 << 16;
  constexpr std::ptrdiff_t wrap = std::ptrdiff_t{1} << 32;
  if (index < -near) return "a large negative index often comes from a product that overflowed a 32-bit int";
  if (index < 0) return "the index is before the start";
  if (index > wrap - near && index < wrap) {
    return cat("this is ", index - wrap, " in a 32-bit unsigned type: the index is before the start");
  }
  return a.index == a.extent && a.extent != 0 ? "the index is one past the end" : "";
}

report headline(const failed_access& a) {
  const std::ptrdiff_t index = signed_index(a);
  if (is_null(a)) {
    return report(errc::unallocated, cat("index ", index, " of a null view of ", type_name(a.type)))
        .hint("the view was never set from a buffer");
  }
  switch (a.what) {
    case fault::none:
    case fault::index:
      return report(errc::out_of_bounds, cat("index ", index, " of ", subject(a))).hint(index_hint(a));
    case fault::axis:
      return report(errc::out_of_bounds, cat("index ", index, " on axis ", a.detail, " of ", name_of(a),
                                             " (extent ", a.extent, ')'))
          .hint(index_hint(a));
    case fault::rank:
      return {errc::out_of_bounds, cat("axis ", index, " of ", name_of(a), ", which has ", a.extent)};
    case fault::subrange:
      return report(errc::out_of_bounds,
                    cat("elements ", index, " to ", static_cast<std::ptrdiff_t>(a.index + a.detail), " of ",
                        subject(a)))
          .hint("offsets and counts are in elements, never bytes");
    case fault::shape:
      return {errc::size_mismatch, cat("the extents need ", index, " elements of ", subject(a))};
    case fault::misaligned:
      return report(errc::misaligned,
                    cat(type_name(a.type), " needs an alignment of ", a.index, " bytes, and this view of ",
                        name_of(a), " starts ", counted(a.detail % a.index, "byte"), " past that"))
          .hint("round the offset up to a multiple of the alignment");
    case fault::odd_pitch:
      return {errc::misaligned, cat("the rows of ", name_of(a), " are ", a.detail,
                                    " bytes apart, which is no whole number of ", type_name(a.type))};
    case fault::stale:
      return report(errc::stale_view, cat("index ", index, " of ", subject(a))).hint(stale_hint);
    case fault::unwritten: break;
  }
  return report(errc::uninitialized,
                cat("index ", index, " of ", subject(a), " is read, but nothing wrote it"))
      .hint("upload, fill or compute the element before this kernel reads it");
}

report begin_report(const failed_access& a) {
  report finding = headline(a);
  finding.facts.index = signed_index(a);
  finding.facts.extent = a.extent;
  return finding;
}

failed_access access_of(const arrived_fault& fault) {
  const fault_note& note = fault.note;
  return {note.what,   note.index, note.extent, note.detail, note.id, {note.element_bytes, note.type},
          fault.buffer};
}

word volume(const std::uint32_t (&dim)[3]) { return word{dim[0]} * dim[1] * dim[2]; }

std::string coordinates(word rank, const std::uint32_t (&dim)[3]) {
  return cat('(', rank % dim[0], ',', rank / dim[0] % dim[1], ',', rank / dim[0] / dim[1], ')');
}

std::string thread_of(const arrived_fault& fault) {
  const fault_note& note = fault.note;
  const word per_block = volume(note.block_dim);
  const std::string line = place({note.file, note.line});
  return cat(line, line.empty() ? "" : ", ", "block ", coordinates(note.rank / per_block, note.grid_dim),
             ", thread ", coordinates(note.rank % per_block, note.block_dim),
             fault.launch ? "" : cat(", device ", fault.device),
             fault.threads != 0 ? cat("; ", counted(fault.threads, "thread"), " failed") : "");
}

/// What the shape of the launch says about an index that is out of bounds.
std::string launch_hint(const fault_note& note) {
  if (note.what != fault::index) return {};
  if ((note.id & dynamic_shared_bit) != 0 && static_cast<std::ptrdiff_t>(note.index) >= 0) {
    return cat("the launch gave ", counted(note.shared_bytes, "byte"),
               " of dynamic shared memory: set it with .shared(bytes), or third in the configuration");
  }
  const word threads = volume(note.grid_dim) * volume(note.block_dim);
  if ((note.id & in_kernel_bits) != 0 || note.index != note.rank || threads <= note.extent) return {};
  return cat("the launch has ", counted(threads, "thread"), " for ", counted(note.extent, "element"),
             ": guard the index");
}

constexpr std::size_t most_listed = 4;

}  // namespace

report report_access(const failed_access& access) {
  report finding = begin_report(access);
  add_life(finding.add("view", position_in_buffer(access)), access.buffer);
  return finding;
}

report report_host_access(const failed_access& access) {
  if (access.detail == 0 && access.id == 0) return report_access(access);
  // A release device_ptr does not know its extent.
  report finding(errc::wrong_memory_space,
                 cat("host code used index ", signed_index(access), " of ",
                     access.extent != 0 ? subject(access) : name_of(access), ", which is device memory"));
  finding.facts.index = signed_index(access);
  finding.facts.extent = access.extent;
  add_life(finding, access.buffer);
  return finding.hint(access.buffer && access.buffer->kind == memory::managed
                          ? "on the host, use the buffer's own [] or convert it to a host_span"
                          : "use load, store or download; for Thrust, include <cuguard/thrust.hpp>");
}

report report_kernel_fault(const arrived_fault& fault) {
  const failed_access access = access_of(fault);
  report finding = begin_report(access);
  finding.deferred = true;
  finding.add("at", thread_of(fault)).add("view", position_in_buffer(access));
  if (fault.launch) finding.add("launched", summary(*fault.launch));
  for (std::size_t i = 0; i < std::min(fault.suspects.size(), most_listed); ++i) {
    finding.add(i == 0 ? "launched" : "", (i == 0 ? "probably " : "or ") + summary(fault.suspects[i]));
  }
  // A buffer that was freed after the kernel failed is not the cause, and must not look like it.
  std::optional<buffer_facts> buffer = fault.buffer;
  if (buffer && fault.note.what != fault::stale) buffer->end = ending::none;
  add_life(finding, buffer);
  if (std::string hint = launch_hint(fault.note); !hint.empty() && !is_null(access)) finding.hint(hint);
  return finding;
}

report report_kernel_faults(const std::vector<arrived_fault>& faults, bool overflowed) {
  report finding = report_kernel_fault(faults.front());
  std::vector<std::string> places{place({faults.front().note.file, faults.front().note.line})};
  for (const arrived_fault& later : faults) {
    const std::string at = place({later.note.file, later.note.line});
    if (std::find(places.begin(), places.end(), at) != places.end()) continue;
    places.push_back(at);
    finding.add("then", cat(headline(access_of(later)).headline, at.empty() ? "" : ", at ", at));
  }
  if (faults.size() > 1 || overflowed) {
    finding.add("in all", cat(overflowed ? "more than " : "", faults.size(), " launches failed"));
  }
  return finding;
}

report report_still_running(report fault) {
  return fault.add("note",
                   "not thrown yet: if the program hangs, other threads are waiting for the one that failed");
}

report report_consequence(report fault) {
  return fault.add("note", "not thrown: this kernel was queued behind one whose fault already was");
}

report report_uncollected(report fault) {
  fault.deferred = true;
  return fault.add("detected", "at exit: no wait collected it");
}

}  // namespace cuguard::detail

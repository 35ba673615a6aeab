// Reports of a view that was used wrongly, in a kernel or on the host.
#include "report/messages.hpp"
#include "report/phrases.hpp"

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
  if ((a.id & array_bit) != 0) return a.in_shared_memory ? "a shared array" : "an array";
  if (a.id == 0 && a.in_shared_memory) return "a view of shared memory";
  if (a.id == 0) return "a view";
  // Its record has been reused, or belongs to a copy of cuguard in another shared library.
  return a.what == fault::stale ? "a buffer that was freed long ago" : "a buffer";
}

std::string subject(const failed_access& a) { return cat(name_of(a), " (", contents(a.extent, a.type), ')'); }

/// For a view that has, or is a row of, several axes.
std::string on_axis(const failed_access& a, word axis) {
  std::string shape;
  for (const word extent : a.array_extents) shape += cat(extent, " x ");
  return cat("index ", signed_index(a), " on axis ", axis, " of ", name_of(a), " (",
             a.array_extents.size() > 1 ? cat(shape, type_name(a.type), "; ") : "", "extent ", a.extent, ')');
}

/// The axis that failed. A view may be a part of a kernel's array, and then has the array's last axes.
word failed_axis(const failed_access& a) {
  const word rank = rank_in(a.detail);
  return axis_in(a.detail) + (a.array_extents.size() > rank ? a.array_extents.size() - rank : 0);
}

bool is_in_spare_capacity(const failed_access& a) {
  if (a.what != fault::index || !a.buffer || a.buffer->borrowed || a.buffer->has_rows()) return false;
  const word offset = a.detail + a.index * a.type.bytes - reinterpret_cast<word>(a.buffer->data);
  return signed_index(a) >= 0 && offset >= a.buffer->cols * a.buffer->type.bytes &&
         offset < a.buffer->bytes();
}

std::string index_hint(const failed_access& a) {
  if (is_in_spare_capacity(a))
    return "the index is within the buffer's capacity, but not its size: resize or append first";
  const std::ptrdiff_t index = signed_index(a);
  constexpr std::ptrdiff_t near = 1 << 16;
  constexpr std::ptrdiff_t wrap = std::ptrdiff_t{1} << 32;
  if (index < -near) return "a large negative index often comes from a product that overflowed a 32-bit int";
  if (index < 0) return "the index is before the start";
  if (index > wrap - near && index < wrap) {
    return cat("this is ", index - wrap, " in a 32-bit unsigned type: the index is before the start");
  }
  if (a.index != a.extent || a.extent == 0 || !a.is_only_index) return {};
  return cat(
      "the index is one past the end",
      a.what == fault::index ? "; for an end pointer write a + n, since &a[n] counts as an access" : "");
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
      return report(errc::out_of_bounds, a.array_extents.size() > 1 && a.extent == a.array_extents.back()
                                             ? on_axis(a, a.array_extents.size() - 1)
                                             : cat("index ", index, " of ", subject(a)))
          .hint(index_hint(a));
    case fault::axis: return report(errc::out_of_bounds, on_axis(a, failed_axis(a))).hint(index_hint(a));
    case fault::rank:
      return {errc::out_of_bounds, cat("axis ", index, " of ", name_of(a), ", which has ", a.extent)};
    case fault::subrange:
      return report(errc::out_of_bounds,
                    cat("elements ", index, " to ", static_cast<std::ptrdiff_t>(a.index + a.detail), " of ",
                        subject(a)))
          .hint("offsets and counts are in elements, never bytes");
    case fault::steps:
      return report(errc::out_of_bounds,
                    cat("the last of ", a.detail, " strided elements is outside ", subject(a)))
          .hint("it is at first + (n - 1) * step, and n counts the elements of the new view");
    case fault::window:
      return report(errc::out_of_bounds,
                    cat("a window from ", index, " to ",
                        static_cast<std::ptrdiff_t>(a.index + address_in(a.detail)), " on axis ",
                        axis_in(a.detail), " of ", name_of(a), " (extent ", a.extent, ')'))
          .hint("write window({y, x}, {rows, cols}): the second pair is a size, not a corner");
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
    case fault::unwritten_update:
      return report(errc::uninitialized, cat("index ", index, " of ", subject(a),
                                             " is updated by an atomic, but nothing wrote it"))
          .hint("an atomic starts from the old value: fill the buffer first, with 0 for a count or a sum");
    case fault::unwritten: break;
  }
  return report(errc::uninitialized,
                cat("index ", index, " of ", subject(a), " is read, but nothing wrote it"))
      .hint(
          "upload, fill or compute the element first; for its address write a + i, since &a[i] counts as a "
          "read");
}

}  // namespace

std::string position_in_buffer(const failed_access& access) {
  if (!access.buffer || access.buffer->borrowed) return {};
  const buffer_info& whole = *access.buffer;
  if (access.what == fault::axis || access.what == fault::window) return "of " + subject(whole);
  if (access.what != fault::index && !reads_unwritten(access.what)) return {};
  const word offset = access.detail - reinterpret_cast<word>(whole.data);
  if (offset == 0 && access.extent == whole.cols && access.type.bytes == whole.type.bytes) return {};
  if (whole.has_rows() && whole.pitch != 0) {
    const word at = offset + (reads_unwritten(access.what) ? access.index * access.type.bytes : 0);
    return cat("row ", at / whole.pitch, " of ", subject(whole));
  }
  // The elements of a strided view or a window do not follow from its start, so this names the element
  // itself.
  if (reads_unwritten(access.what)) {
    return cat("this is element ", (offset + access.index * access.type.bytes) / whole.type.bytes, " of ",
               subject(whole));
  }
  return offset % whole.type.bytes == 0
             ? cat("starts at element ", offset / whole.type.bytes, " of ", subject(whole))
             : cat("starts at byte ", offset, " of ", subject(whole));
}

report begin_report(const failed_access& access) {
  report finding = headline(access);
  finding.info.index = signed_index(access);
  finding.info.extent = access.extent;
  return finding;
}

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
  finding.info.index = signed_index(access);
  finding.info.extent = access.extent;
  add_life(finding, access.buffer);
  return finding.hint(
      access.buffer && access.buffer->is_shared_with_host()
          ? "on the host, use the buffer's own [], or its host(): for (auto& x : buffer.host())"
          : "use load, store or download; for Thrust, include <cuguard/thrust.hpp>");
}

report report_repeating_destination(const char* call, std::size_t axis,
                                    const std::optional<buffer_info>& buffer) {
  report finding(errc::overlap,
                 cat("the destination of ", call, buffer ? cat(", ", name_of(*buffer), ',') : "",
                     " has a stride of 0 on axis ", axis, ", so its elements are all one"));
  add_life(finding, buffer);
  return finding.hint("a view that repeats its elements can be a source, but not a destination");
}

}  // namespace cuguard::detail

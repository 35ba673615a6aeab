// Reports of a call that was given the wrong thing.
#include "cuda/os.hpp"
#include "report/messages.hpp"
#include "report/phrases.hpp"

namespace cuguard::detail {
namespace {

std::string subject(const transfer_side& side, element type) {
  return cat(side.buffer ? name_of(*side.buffer) + ", " : "", side.has_rows ? cat(side.rows, " x ") : "",
             contents(side.cols, type));
}

void add_sides(report& finding, const transfer_side& to, const transfer_side& from) {
  for (const transfer_side* side : {&to, &from}) {
    if (side->buffer && is_users_line(side->buffer->allocated))
      finding.add("allocated", cat(place(side->buffer->allocated), ", ", subject(*side->buffer)));
  }
}

}  // namespace

report report_size_overflow(count n, element type) {
  if (n.negative) {
    return report(errc::size_overflow, cat("the count ", number(n), " is negative"))
        .hint("a product of ints may have overflowed: multiply in std::size_t");
  }
  return report(errc::size_overflow,
                cat(n.bits, " elements of ", counted(type.bytes, "byte"), " do not fit the address space"))
      .hint("a negative number may have been converted to an unsigned type");
}

report report_size_mismatch(const char* call, const transfer_side& to, const transfer_side& from,
                            element type) {
  report finding(errc::size_mismatch, cat(call, " has a destination (", subject(to, type), ") and a source (",
                                          subject(from, type), ") of different sizes"));
  add_sides(finding, to, from);
  const std::size_t a = to.rows * to.cols;
  const std::size_t b = from.rows * from.cols;
  const bool given_in_bytes = type.bytes > 1 && (a == b * type.bytes || b == a * type.bytes);
  if (a == 0 && !to.buffer)
    return finding.hint("the destination is never resized: size it first, or use to_vector");
  return finding.hint(given_in_bytes ? "counts are in elements, never bytes" : "use subspan to copy a part");
}

report report_overlap(const char* call, const transfer_side& to, const transfer_side& from, element type) {
  const auto distance =
      static_cast<std::size_t>(to.data > from.data ? to.data - from.data : from.data - to.data);
  report finding(errc::overlap, cat("the destination and source of ", call, " (", subject(to, type),
                                    ") start only ", counted(distance / type.bytes, "element"), " apart"));
  add_life(finding, to.buffer);
  return finding.hint("copy through a second buffer");
}

report report_unallocated(const role& as, const vacancy& why, const std::optional<buffer_info>& former) {
  const std::string who =
      cat(subject(as), former && !former->name.empty() ? ", " + name_of(*former) + "," : "");
  const char* const state[] = {" was never allocated", " was moved from", " was reset", " was released"};
  const char* const label[] = {"declared", "moved", "reset", "released"};
  report finding(errc::unallocated, who + state[why.cause]);
  if (former) finding.add("allocated", place(former->allocated));
  // A declaration's line is kept in the owner alone, and its file's name may have gone with a plugin.
  if (why.cause != vacancy::declared || os::is_in_loaded_module(why.at.file))
    finding.add(label[why.cause], place(why.at));
  return finding.hint(why.cause == vacancy::moved
                          ? "use the buffer that it was moved to"
                          : "construct it with a size, or resize it, before this use");
}

report report_null_view(const role& as) {
  return report(errc::unallocated, subject(as) + " is a null view")
      .hint("the view was never set from a buffer");
}

report report_moved_from(const char* what) {
  return {errc::unallocated, cat("the ", what, " was moved from")};
}

report report_dead_stream() {
  return report(errc::unallocated, "the stream has been destroyed")
      .hint("a stream_ref or a launch_config does not keep a stream alive: store the stream in a variable");
}

report report_stale(const role& as, const std::optional<buffer_info>& buffer) {
  report finding(errc::stale_view, cat(subject(as), " is a view of ", buffer ? subject(*buffer) : "a buffer",
                                       !buffer                          ? " that was freed long ago"
                                       : buffer->end == ending::resized ? " from before it was resized"
                                                                        : ", which has been freed"));
  add_life(finding, buffer);
  return finding.hint(stale_hint);
}

report report_unwritten_copy(const unwritten_download& download, const std::optional<buffer_info>& buffer) {
  report finding(errc::uninitialized,
                 cat(download.call, " copies ", counted(download.unwritten, "element"), " of ",
                     buffer ? name_of(*buffer) : "a buffer", " (", contents(download.size, download.type),
                     ") that nothing wrote, the first at index ", download.first));
  finding.info.index = static_cast<std::ptrdiff_t>(download.first);
  finding.info.extent = download.size;
  if (download.last_writer)
    finding.add("launched", summary(*download.last_writer) + "; the last launch that could write it");
  add_life(finding, buffer);
  if (download.exposed && !download.last_writer)
    return finding.hint("they hold what fresh memory does: was the code that got data() to write them?");
  return finding.hint(download.unwritten == download.size
                          ? "was the kernel given another buffer?"
                          : "does the kernel reach every element? To copy only a part, use subspan");
}

report report_host_pointer(const role& as, const void* pointer) {
  return report(errc::wrong_memory_space, cat(subject(as), " points to host memory (", pointer, ')'))
      .hint("pass a device_buffer, after copying the data to it with upload or to_device");
}

report report_pointer_to_nowhere(const role& as, const void* pointer) {
  return report(errc::unallocated, cat(subject(as), " (", pointer, ") points to no allocation"))
      .hint("it may never have been allocated, or have been freed");
}

report report_host_view_of_device(const role& as, const void* pointer) {
  return report(errc::wrong_memory_space,
                cat(subject(as), " should be host memory, but is device memory (", pointer, ')'))
      .hint("wrap a device pointer with borrow, and use copy");
}

report report_device_view_of_host(const role& as, const void* pointer,
                                  const std::optional<buffer_info>& buffer, bool readable) {
  report finding(
      errc::wrong_memory_space,
      cat(subject(as), buffer ? ", " + name_of(*buffer) + "," : "", " should be device memory, but is ",
          readable ? "host memory" : "in no allocation", " (", pointer, ')'));
  add_life(finding, buffer);
  return finding.hint(readable ? "wrap a host pointer in a host_span" : "the memory may have been freed");
}

report report_bad_symbol() {
  return {errc::wrong_memory_space,
          "symbol was given a variable that is neither __constant__ nor __device__"};
}

report report_borrowed_too_much(const buffer_info& borrowed) {
  return report(errc::out_of_bounds, subject(borrowed) + " is borrowed, but ends outside any allocation")
      .hint("counts are in elements, never bytes");
}

report report_wrong_device(const role& as, int home, int current, const std::optional<buffer_info>& buffer) {
  report finding(errc::wrong_device,
                 cat(subject(as), buffer ? ", " + name_of(*buffer) + "," : "", " belongs to device ", home,
                     ", and the kernel would run on device ", current));
  add_life(finding, buffer);
  return finding.hint(cat("call cudaSetDevice(", home, ") first",
                          as.kernel != nullptr ? ", copy the data over, or enable peer access" : ""));
}

report report_bad_adoption(const void* pointer) {
  if (pointer == nullptr) return {errc::unallocated, "adopt was given a null pointer"};
  return {errc::wrong_memory_space,
          cat("adopt was given a pointer that is not from cudaMalloc (", pointer, ')')};
}

report report_adopted_too_much(const buffer_info& adopted, std::size_t offset, std::size_t allocated_bytes) {
  const std::string allocation = "an allocation of " + in_bytes(allocated_bytes);
  if (offset != 0) {
    return report(errc::out_of_bounds, cat("adopt was given a pointer to byte ", offset, " of ", allocation))
        .hint("only its start can be freed; borrow gives a view of a part");
  }
  return report(errc::out_of_bounds,
                cat(subject(adopted), " needs ", in_bytes(adopted.bytes()), ", but adopts ", allocation))
      .hint("counts are in elements, never bytes");
}

report report_adopted_beyond_the_end(const buffer_info& adopted) {
  return report(errc::out_of_bounds, subject(adopted) + " is adopted, but ends outside any allocation")
      .hint("counts are in elements, never bytes");
}

report report_misaligned_resource(const buffer_info& buffer, std::size_t alignment) {
  return report(errc::misaligned,
                cat(subject(buffer), " needs an alignment of ", alignment,
                    " bytes, and its memory resource gave ", static_cast<const void*>(buffer.data)))
      .hint("allocate must return memory that is aligned to 256 bytes");
}

report report_resource_of_host_memory(const buffer_info& buffer) {
  return {errc::wrong_memory_space, cat("the memory resource of ", subject(buffer), " gave ",
                                        static_cast<const void*>(buffer.data), ", which no kernel can use")};
}

report report_aliased_restrict(std::size_t first, std::size_t second, const launch_info& launch,
                               const std::optional<buffer_info>& buffer) {
  report finding(errc::overlap, cat("arguments ", first, " and ", second, " of ",
                                    kernel_title(*launch.kernel), " are restrict_ptr, and share elements",
                                    buffer ? " of " + subject(*buffer) : "", " that the kernel may write"));
  add_life(finding, buffer);
  return finding.hint("give each the subspan that it uses, or make the parameters device_ptr");
}

}  // namespace cuguard::detail

// Work that uses memory which earlier work on another stream has yet to write.
//
// The emulator may run the two in either order, so they are compared once both have finished. The caller
// holds the machine's lock.
#pragma once

#include <map>
#include <memory>

#include "checks/call_paths.hpp"
#include "checks/findings.hpp"

namespace cuguard::detail::emulator {

/// What a kernel, a copy or a set is, for a report.
struct work_origin {
  /// `a copy`.
  const char* title;
  host_place queued;
  author by;
};

/// Bytes that a piece of work has used, other than by atomics and volatiles.
struct used_bytes {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_written;
  /// 0 unless it is a kernel.
  call_path site = 0;
  /// Written with the value that they had.
  bool is_unchanged = false;
};

/// For each stream's number, how many of its operations come first.
using stream_counts = std::map<std::uint64_t, std::uint64_t>;

/// One operation in a stream.
struct traced_work {
  /// Null if it uses no memory.
  std::shared_ptr<const work_origin> origin;
  std::uint64_t stream;
  /// From 1, in its stream and among all operations.
  std::uint64_t position;
  std::uint64_t submission;
  /// Of the work that was still queued when this was.
  stream_counts after;
  /// Whether some of that work is not among it, and uses memory.
  bool may_overtake = false;
  /// Whether it may overtake or be overtaken. Only then is `used` kept.
  bool may_overlap = false;
  /// The latest submission when it finished.
  std::uint64_t finished_by = 0;
  std::vector<used_bytes> used = {};
};

/// Null while none runs.
void set_running_work(traced_work* work) noexcept;
/// Where the running work should list what it uses; null if nobody needs to know.
std::vector<used_bytes>* bytes_of_running_work() noexcept;

void note_finished(const std::shared_ptr<traced_work>& work);
/// No stream has work left.
void note_all_finished();

/// For a read of unwritten memory by the running work. If work that it overtook turns out to write the
/// address, that is the better report.
void deliver_unless_unordered(finding found, const source_line& at, std::uintptr_t address);

}  // namespace cuguard::detail::emulator

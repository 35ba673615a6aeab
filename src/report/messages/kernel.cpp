// Reports of a kernel whose checks failed.
#include "report/messages.hpp"
#include "report/phrases.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace cuguard::detail {
namespace {

using triple = std::array<word, 3>;

/// The numbers in a text such as `16UL, 17UL>]`.
std::vector<word> numbers_in(const char* text) {
  std::vector<word> numbers;
  for (char* end = nullptr; *text != '\0'; text = end != nullptr ? std::exchange(end, nullptr) : text + 1) {
    if (std::isdigit(static_cast<unsigned char>(*text)) != 0)
      numbers.push_back(std::strtoull(text, &end, 10));
  }
  return numbers;
}

failed_access access_of(const arrived_fault& fault) {
  const fault_message& message = fault.message;
  return {message.what,
          message.index,
          message.extent,
          message.detail,
          message.id,
          {message.element_bytes, message.type},
          fault.buffer,
          message.in_shared_memory != 0,
          numbers_in(message.extents),
          fault.least_index == fault.greatest_index};
}

word volume(const std::uint32_t (&dim)[3]) { return word{dim[0]} * dim[1] * dim[2]; }

triple coordinates(word rank, const std::uint32_t (&dim)[3]) {
  return {rank % dim[0], rank / dim[0] % dim[1], rank / dim[0] / dim[1]};
}

triple block_of(const fault_message& message) {
  return coordinates(message.rank / volume(message.block_dim), message.grid_dim);
}
triple thread_of(const fault_message& message) {
  return coordinates(message.rank % volume(message.block_dim), message.block_dim);
}

std::string in_parentheses(const triple& t) { return cat('(', t[0], ',', t[1], ',', t[2], ')'); }

std::string crowd(const arrived_fault& fault) {
  if (fault.threads == 0) return {};
  return cat("; ", counted(fault.threads, "thread"), " failed",
             fault.least_index != fault.greatest_index
                 ? cat(", at indices ", fault.least_index, " to ", fault.greatest_index)
                 : "");
}

std::string where(const arrived_fault& fault, const failed_launch& failure) {
  const std::string line = place({fault.message.file, fault.message.line});
  return cat(line, line.empty() ? "" : ", ", "block ", in_parentheses(block_of(fault.message)), ", thread ",
             in_parentheses(thread_of(fault.message)), failure.launch ? "" : cat(", device ", failure.device),
             crowd(fault));
}

/// A fault that is not the report's first, on one line.
std::string in_brief(const arrived_fault& fault) {
  const std::string at = place({fault.message.file, fault.message.line});
  return cat(begin_report(access_of(fault)).headline, at.empty() ? "" : ", at ", at, crowd(fault));
}

/// If the index is the thread's own place in the launch, and there are more places than elements.
std::string too_many_threads(const fault_message& message) {
  triple own{};
  triple threads{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    own[axis] = block_of(message)[axis] * message.block_dim[axis] + thread_of(message)[axis];
    threads[axis] = word{message.grid_dim[axis]} * message.block_dim[axis];
  }
  const word all = threads[0] * threads[1] * threads[2];
  const auto advice = [&](word n, const std::string& along, const char* remedy) {
    return cat("the launch has ", counted(n, "thread"), along, " for ", counted(message.extent, "element"),
               ": ", remedy);
  };
  if (all <= message.extent) return {};
  if (message.index == message.rank && message.what == fault::index)
    return advice(all, "", "guard the index");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (message.index == own[axis] && threads[axis] > message.extent)
      return advice(threads[axis], threads[axis] == all ? "" : cat(" along ", "xyz"[axis]),
                    "guard the index");
  }
  // Whether the index is `row * width + column`, for a width that the launch covers.
  const auto is_flattened = [&](std::size_t row, std::size_t column) {
    const word before_row = message.index - own[column];
    return own[row] != 0 && message.index > own[column] && before_row % own[row] == 0 &&
           before_row / own[row] <= threads[column];
  };
  const bool is_flat =
      message.what == fault::index && threads[0] != all && (is_flattened(1, 0) || is_flattened(0, 1));
  return is_flat ? advice(all, "", "guard the index on each axis") : "";
}

/// What the shape of the launch says about an index that is out of bounds.
std::string launch_hint(const fault_message& message) {
  if (message.what != fault::index && message.what != fault::axis) return {};
  if ((message.id & dynamic_shared_bit) != 0 && message.what == fault::index &&
      static_cast<std::ptrdiff_t>(message.index) >= 0) {
    return cat("the launch gave ", counted(message.shared_bytes, "byte"),
               " of dynamic shared memory: set it with .shared(bytes), or third in the configuration");
  }
  return (message.id & in_kernel_bits) != 0 ? "" : too_many_threads(message);
}

constexpr std::size_t most_suspects = 4;

}  // namespace

report report_failed_launch(const failed_launch& failure) {
  const arrived_fault& fault = failure.faults.front();
  const failed_access access = access_of(fault);
  report finding = begin_report(access);
  finding.deferred = true;
  finding.add("at", where(fault, failure)).add("view", position_in_buffer(access));
  if (failure.launch) finding.add("launched", summary(*failure.launch));
  for (std::size_t i = 0; i < std::min(failure.suspects.size(), most_suspects); ++i) {
    finding.add(i == 0 ? "launched" : "", (i == 0 ? "probably " : "or ") + summary(failure.suspects[i]));
  }
  // A buffer that was freed after the kernel failed is not the cause, and must not look like it.
  std::optional<buffer_info> buffer = fault.buffer;
  if (buffer && fault.message.what != fault::stale) buffer->end = ending::none;
  add_life(finding, buffer);
  for (std::size_t i = 1; i < failure.faults.size(); ++i) finding.add("also", in_brief(failure.faults[i]));
  if (failure.more_lines)
    finding.add("also", cat("at more lines than the ", slots_per_grid, " that are recorded"));
  if (std::string hint = launch_hint(fault.message);
      !hint.empty() && finding.info.kind == errc::out_of_bounds)
    finding.hint(hint);
  return finding;
}

report report_failed_launches(const std::vector<failed_launch>& failures, bool overflowed) {
  report finding = report_failed_launch(failures.front());
  std::vector<std::pair<std::string, record_id>> listed;
  for (const failed_launch& failure : failures) {
    for (const arrived_fault& fault : failure.faults) {
      const std::pair key(place({fault.message.file, fault.message.line}), record_id{fault.message.id});
      if (std::find(listed.begin(), listed.end(), key) != listed.end()) continue;
      listed.push_back(key);
      if (&failure != &failures.front()) finding.add("then", in_brief(fault));
    }
  }
  if (failures.size() > 1 || overflowed) {
    finding.add("in all", cat(overflowed ? "more than " : "", failures.size(), " launches failed"));
  }
  return finding;
}

report report_still_running(report fault) {
  return fault.add("note",
                   "not thrown yet: if the program hangs, other threads are waiting for the one that failed");
}

report report_hung(report fault, std::chrono::seconds limit) {
  return fault
      .add("note", cat("the device is still busy ", limit.count(),
                       " s after this fault, so the process ends: other threads are probably waiting for the "
                       "one that failed"))
      .add("", "CUGUARD_ON_FAULT=trap ends the kernel at once, and CUGUARD_HANG_SECONDS sets this limit");
}

report report_trapped(report fault) {
  fault.info.context_lost = true;
  return fault.add("context", "lost: the thread trapped, as CUGUARD_ON_FAULT=trap asks");
}

report report_consequence(report fault) {
  return fault.add("note", "not thrown: this kernel was running or queued when an earlier fault was");
}

report report_uncollected(report fault) {
  fault.deferred = true;
  return fault.add("detected", "at exit: no wait collected it");
}

}  // namespace cuguard::detail

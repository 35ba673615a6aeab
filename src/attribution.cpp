#include "attribution.hpp"

#include "faults.hpp"
#include "launch_log.hpp"
#include "records.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

namespace cuguard::detail {
namespace {

bool same_shape(const launch_facts& l, const arrived_fault& fault) {
  const auto equal = [](dim3 a, const std::uint32_t(&b)[3]) {
    return a.x == b[0] && a.y == b[1] && a.z == b[2];
  };
  return l.device == fault.device && equal(l.grid, fault.note.grid_dim) &&
         equal(l.block, fault.note.block_dim);
}

/// For a view that `launch` did not stamp: one made in the kernel, read from memory, or passed by `<<<>>>`.
void guess_launch(arrived_fault& fault) {
  const bool made_in_kernel = (fault.note.id & in_kernel_bits) != 0;
  const std::string function = std::to_string(std::strlen(fault.note.function)) + fault.note.function;

  std::vector<launch_facts> open = unsettled_launches();
  const std::vector<launch_facts> captured = captured_launches();
  open.insert(open.end(), captured.begin(), captured.end());

  std::vector<launch_facts> named;
  for (const launch_facts& l : open) {
    if (!same_shape(l, fault) || l.shared_bytes != fault.note.shared_bytes) continue;
    const bool is_named =
        made_in_kernel && (l.kernel->find(function) != std::string::npos || *l.kernel == fault.note.function);
    auto& list = is_named ? named : fault.suspects;
    const bool listed = std::any_of(list.begin(), list.end(), [&](const launch_facts& other) {
      return other.kernel == l.kernel && same_site(other.at, l.at);
    });
    if (!listed && (made_in_kernel || l.hides_views)) list.push_back(l);
  }
  if (!named.empty()) fault.suspects = named;
  if (named.size() == 1) fault.launch = std::exchange(fault.suspects, {}).front();
}

bool same_line(const fault_note& a, const fault_note& b) {
  return a.what == b.what && a.line == b.line && std::strcmp(a.file, b.file) == 0;
}

bool same_queue(const arrived_fault& a, const arrived_fault& b) {
  return a.launch && b.launch && a.device == b.device && a.launch->stream == b.launch->stream &&
         a.launch->thread == b.launch->thread;
}

/// A fault that was queued for throwing while its kernel, or others like it, may still have been running.
struct reported {
  arrived_fault fault;
  std::uint32_t last_launch;
  bool waited_since;

  /// Whether `later` comes from other threads of the same run of the kernel.
  bool continues_in(const arrived_fault& later) const {
    if (later.device != fault.device || later.note.grid != fault.note.grid) return false;
    // A graph's kernel keeps its grid number from replay to replay. But a thread fails once in a run.
    return (later.launch && !later.launch->captured) || (!waited_since && later.note.rank != fault.note.rank);
  }

  /// Whether `later` was already queued behind this fault, and so fails as a consequence.
  bool causes(const arrived_fault& later) const {
    return later.launch && !later.launch->captured && same_queue(fault, later) &&
           not_after(later.launch->number, last_launch);
  }
};

struct history : std::deque<reported> {};

/// The user has caught the first fault and carries on, so what follows from it must not be thrown as well.
/// One from another line is printed, and so is not lost.
bool is_old_news(history& past, const arrived_fault& fault) {
  const reported* cause = nullptr;
  for (const reported& r : past) {
    if (r.continues_in(fault) || (r.causes(fault) && same_line(r.fault.note, fault.note))) return true;
    if (r.causes(fault)) cause = &r;
  }
  if (cause == nullptr) return false;
  print(report_consequence(report_kernel_fault(fault)));
  past.push_back({fault, cause->last_launch, false});
  return true;
}

}  // namespace

void attribute(arrived_fault& fault) {
  if ((fault.note.id & in_kernel_bits) == 0) fault.buffer = find_buffer(fault.note.id);
  if (fault.note.launch != 0) fault.launch = find_open_launch(fault.note.launch);
  // A kernel can store a stamped view for another to use.
  if (fault.launch && !same_shape(*fault.launch, fault)) fault.launch.reset();
  if (fault.launch) return;
  fault.note.launch = 0;
  guess_launch(fault);
}

void queue_kernel_faults(std::vector<arrived_fault> faults, bool overflowed, collection when) {
  auto& past = forever<history>();
  std::sort(faults.begin(), faults.end(),
            [](const auto& a, const auto& b) { return a.note.grid < b.note.grid; });

  // Each group is a fault and those that were queued behind it.
  std::vector<std::vector<arrived_fault>> groups;
  for (arrived_fault& fault : faults) {
    attribute(fault);
    if (is_old_news(past, fault)) continue;
    const auto cause = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      const arrived_fault& first = group.front();
      return first.launch && fault.launch
                 ? same_queue(first, fault)
                 : same_line(first.note, fault.note) && first.note.id == fault.note.id;
    });
    (cause != groups.end() ? *cause : groups.emplace_back()).push_back(std::move(fault));
  }

  for (const auto& group : groups) {
    const arrived_fault& first = group.front();
    queue_fault(report_kernel_faults(group, overflowed),
                first.launch ? first.launch->thread : std::thread::id());
    for (const arrived_fault& fault : group) past.push_back({fault, last_launch_number(), false});
  }
  while (past.size() > 2 * std::size_t{mailbox_slots}) past.pop_front();
  if (when == collection::after_wait) {
    for (auto r = past.rbegin(); r != past.rend() && !r->waited_since; ++r) r->waited_since = true;
  }
}

}  // namespace cuguard::detail

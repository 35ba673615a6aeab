#include "attribution.hpp"

#include "faults.hpp"
#include "launch_log.hpp"
#include "records.hpp"
#include "watchdog.hpp"
#include "written.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <tuple>

namespace cuguard::detail {
namespace {

bool same_shape(const launch_facts& l, const failed_launch& failure) {
  const fault_note& note = failure.faults.front().note;
  const auto equal = [](dim3 a, const std::uint32_t(&b)[3]) {
    return a.x == b[0] && a.y == b[1] && a.z == b[2];
  };
  return l.device == failure.device && equal(l.grid, note.grid_dim) && equal(l.block, note.block_dim) &&
         l.shared_bytes == note.shared_bytes;
}

/// The launches of that shape which may have been running and are `likely`, one for each line and kernel.
template <class Predicate>
std::vector<launch_facts> open_launches(const failed_launch& failure, Predicate likely) {
  std::vector<launch_facts> found;
  for (const auto& log : {unsettled_launches(), captured_launches()}) {
    for (const launch_facts& l : log) {
      const auto is_alike = [&](const launch_facts& other) {
        return other.kernel == l.kernel && same_site(other.at, l.at);
      };
      if (same_shape(l, failure) && likely(l) && std::none_of(found.begin(), found.end(), is_alike))
        found.push_back(l);
    }
  }
  return found;
}

/// For a view that `launch` did not stamp: one made in the kernel, read from memory, or passed by `<<<>>>`.
std::vector<launch_facts> guess_launch(const failed_launch& failure) {
  const fault_note& note = failure.faults.front().note;
  if ((note.id & in_kernel_bits) == 0)
    return open_launches(failure, [](const auto& l) { return l.hides_views; });
  const std::string function = std::to_string(std::strlen(note.function)) + note.function;
  const auto named = open_launches(failure, [&](const launch_facts& l) {
    return l.kernel->find(function) != std::string::npos || *l.kernel == note.function;
  });
  return !named.empty() ? named : open_launches(failure, [](const auto&) { return true; });
}

void find_launch(failed_launch& failure) {
  for (const arrived_fault& fault : failure.faults) {
    const auto stamped = fault.note.launch != 0 ? find_open_launch(fault.note.launch) : std::nullopt;
    if (!stamped || !same_shape(*stamped, failure)) continue;
    // A kernel can save its view in a variable, which is all that a kernel with no memory among its arguments
    // has.
    failure.suspects = open_launches(failure, [&](const launch_facts& l) {
      return !l.takes_memory && (l.captured || !not_after(l.number, stamped->number));
    });
    if (failure.suspects.empty()) {
      failure.launch = stamped;
    } else {
      failure.suspects.insert(failure.suspects.begin(), *stamped);
    }
    return;
  }
  failure.suspects = guess_launch(failure);
}

bool same_place(const arrived_fault& a, const arrived_fault& b) {
  return a.note.what == b.note.what && a.note.line == b.note.line &&
         std::strcmp(a.note.file, b.note.file) == 0;
}

/// A line has several notes if the host emptied a slot while the kernel ran, or if several files compiled it.
void merge_repeats(std::vector<arrived_fault>& faults) {
  for (auto kept = faults.begin(); kept != faults.end(); ++kept) {
    const auto absorb = [&](const arrived_fault& other) {
      const bool other_axis =
          other.note.what == fault::axis && (kept->note.detail ^ other.note.detail) >> axis_shift != 0;
      if (!same_place(*kept, other) || kept->note.id != other.note.id || other_axis) return false;
      kept->threads += other.threads;
      kept->least_index = std::min(kept->least_index, other.least_index);
      kept->greatest_index = std::max(kept->greatest_index, other.greatest_index);
      return true;
    };
    faults.erase(std::remove_if(kept + 1, faults.end(), absorb), faults.end());
  }
}

const launch_facts* likeliest_launch(const failed_launch& failure) {
  return failure.launch                 ? &*failure.launch
         : failure.suspects.size() == 1 ? &failure.suspects.front()
                                        : nullptr;
}

bool same_queue(const launch_facts* a, const launch_facts* b) {
  return a != nullptr && b != nullptr && a->device == b->device && a->stream == b->stream &&
         a->thread == b->thread;
}

/// Threads that ended early left elements unwritten. Takes out the reads of those, and returns whether any
/// fault is left.
bool drop_consequences(failed_launch& failure) {
  auto& faults = failure.faults;
  const bool is_cause = !faults.front().reads_unwritten();
  if (is_cause) excuse_unwritten(failure);
  const auto is_excused = [](const arrived_fault& f) {
    return f.reads_unwritten() && is_unwritten_excused(f.note.id);
  };
  const bool all = std::all_of(faults.begin(), faults.end(), is_excused);
  if (!is_cause) excuse_unwritten(failure);
  if (!all) faults.erase(std::remove_if(faults.begin() + 1, faults.end(), is_excused), faults.end());
  return !all;
}

/// A failure that was queued for throwing while its kernel, or others like it, may still have been running.
struct reported {
  failed_launch failure;
  std::uint32_t last_launch;

  /// Whether `later` certainly comes from the same run, or from a launch that was already queued behind it. A
  /// graph's kernel has the same grid number in each replay, so that alone proves nothing.
  bool accounts_for(const failed_launch& later) const {
    if (!failure.launch || failure.launch->captured || later.home != failure.home) return false;
    if (later.grid() == failure.grid()) return true;
    return later.launch && !later.launch->captured && same_queue(&*failure.launch, &*later.launch) &&
           later.launch->number != failure.launch->number && not_after(later.launch->number, last_launch);
  }

  bool has_named(const arrived_fault& fault) const {
    return std::any_of(failure.faults.begin(), failure.faults.end(),
                       [&](const auto& f) { return same_place(f, fault); });
  }
};

struct history : std::deque<reported> {};

/// The user has caught the first fault and carries on, so what follows from it must not be thrown as well.
/// One from another line is printed, and so is not lost.
bool is_old_news(history& past, failed_launch& failure) {
  std::optional<std::uint32_t> last_launch;
  auto& faults = failure.faults;
  for (const reported& r : past) {
    if (!r.accounts_for(failure)) continue;
    last_launch = r.last_launch;
    faults.erase(std::remove_if(faults.begin(), faults.end(), [&](const auto& f) { return r.has_named(f); }),
                 faults.end());
    if (faults.empty()) return true;
  }
  if (!last_launch) return false;
  print(report_consequence(report_failed_launch(failure)));
  past.push_back({failure, *last_launch});
  return true;
}

}  // namespace

void attribute(failed_launch& failure) {
  // A read of an unwritten element may follow from the other faults, so it comes last.
  const auto order = [](const arrived_fault& f) {
    return std::tuple(f.reads_unwritten(), f.note.rank, f.note.line);
  };
  std::sort(failure.faults.begin(), failure.faults.end(),
            [&](const auto& a, const auto& b) { return order(a) < order(b); });
  merge_repeats(failure.faults);
  for (arrived_fault& fault : failure.faults) {
    if ((fault.note.id & in_kernel_bits) == 0) fault.buffer = find_buffer(fault.note.id);
  }
  find_launch(failure);
}

void queue_kernel_faults(std::vector<failed_launch> failures, bool overflowed, collection when) {
  if (failures.empty()) return;
  auto& past = forever<history>();
  std::sort(failures.begin(), failures.end(),
            [](const auto& a, const auto& b) { return a.grid() < b.grid(); });

  // Each group is a failure and those that were queued behind it.
  std::vector<std::vector<failed_launch>> groups;
  for (failed_launch& failure : failures) {
    attribute(failure);
    watch_for_hang(failure);
    if ((when != collection::from_host_memory && !drop_consequences(failure)) || is_old_news(past, failure))
      continue;
    const auto cause = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      const arrived_fault& first = group.front().faults.front();
      const arrived_fault& next = failure.faults.front();
      const launch_facts* const a = likeliest_launch(group.front());
      const launch_facts* const b = likeliest_launch(failure);
      return a != nullptr && b != nullptr ? same_queue(a, b)
                                          : same_place(first, next) && first.note.id == next.note.id;
    });
    (cause != groups.end() ? *cause : groups.emplace_back()).push_back(std::move(failure));
  }

  for (const auto& group : groups) {
    const failed_launch& first = group.front();
    const launch_facts* const launch = likeliest_launch(first);
    report finding = report_failed_launches(group, overflowed);
    if (first.home->route.traps) finding = report_trapped(std::move(finding));
    queue_fault(std::move(finding), launch != nullptr ? launch->thread : std::thread::id());
    for (const failed_launch& failure : group) past.push_back({failure, last_launch_number()});
  }
  while (past.size() > 2 * std::size_t{mailbox_slots}) past.pop_front();
}

}  // namespace cuguard::detail

#include "faults/attribution.hpp"

#include "records/allocations.hpp"
#include "records/launch_log.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace cuguard::detail {
namespace {

bool same_shape(const launch_info& l, const failed_launch& failure) {
  const fault_message& message = failure.faults.front().message;
  const auto equal = [](dim3 a, const std::uint32_t(&b)[3]) {
    return a.x == b[0] && a.y == b[1] && a.z == b[2];
  };
  return l.device == failure.device && equal(l.grid, message.grid_dim) && equal(l.block, message.block_dim) &&
         l.shared_bytes == message.shared_bytes;
}

/// The launches of that shape which may have been running and are `likely`, one for each line and kernel.
template <class Predicate>
std::vector<launch_info> open_launches(const failed_launch& failure, Predicate likely) {
  std::vector<launch_info> found;
  for (const auto& log : {unsettled_launches(), captured_launches()}) {
    for (const launch_info& l : log) {
      const auto is_alike = [&](const launch_info& other) {
        return other.kernel == l.kernel && same_site(other.at, l.at);
      };
      if (same_shape(l, failure) && likely(l) && std::none_of(found.begin(), found.end(), is_alike))
        found.push_back(l);
    }
  }
  return found;
}

/// For a view that `launch` did not stamp: one made in the kernel, read from memory, or passed by `<<<>>>`.
std::vector<launch_info> guess_launch(const failed_launch& failure) {
  const fault_message& message = failure.faults.front().message;
  if ((message.id & in_kernel_bits) == 0)
    return open_launches(failure, [](const auto& l) { return l.hides_views; });
  const std::string function = std::to_string(std::strlen(message.function)) + message.function;
  const auto named = open_launches(failure, [&](const launch_info& l) {
    return l.kernel->find(function) != std::string::npos || *l.kernel == message.function;
  });
  return !named.empty() ? named : open_launches(failure, [](const auto&) { return true; });
}

void find_launch(failed_launch& failure) {
  for (const arrived_fault& fault : failure.faults) {
    const auto stamped = fault.message.launch != 0 ? find_open_launch(fault.message.launch) : std::nullopt;
    if (!stamped || !same_shape(*stamped, failure)) continue;
    // A kernel can save its view in a variable, which is all that a kernel with no memory among its arguments
    // has.
    failure.suspects = open_launches(failure, [&](const launch_info& l) {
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

/// A line has several messages if the host emptied a slot while the kernel ran, or if several files compiled
/// it.
void merge_repeats(std::vector<arrived_fault>& faults) {
  for (auto kept = faults.begin(); kept != faults.end(); ++kept) {
    const auto absorb = [&](const arrived_fault& other) {
      const bool other_axis = other.message.what == fault::axis &&
                              (kept->message.detail ^ other.message.detail) >> axis_shift != 0;
      if (!same_place(*kept, other) || kept->message.id != other.message.id || other_axis) return false;
      kept->threads += other.threads;
      kept->least_index = std::min(kept->least_index, other.least_index);
      kept->greatest_index = std::max(kept->greatest_index, other.greatest_index);
      return true;
    };
    faults.erase(std::remove_if(kept + 1, faults.end(), absorb), faults.end());
  }
}

}  // namespace

bool same_place(const arrived_fault& a, const arrived_fault& b) {
  return a.message.what == b.message.what && a.message.line == b.message.line &&
         std::strcmp(a.message.file, b.message.file) == 0;
}

void attribute(failed_launch& failure) {
  // A read of an unwritten element may follow from the other faults, so it comes last.
  const auto order = [](const arrived_fault& f) {
    return std::tuple(f.reads_unwritten(), f.message.rank, f.message.line);
  };
  std::sort(failure.faults.begin(), failure.faults.end(),
            [&](const auto& a, const auto& b) { return order(a) < order(b); });
  merge_repeats(failure.faults);
  for (arrived_fault& fault : failure.faults) {
    if ((fault.message.id & in_kernel_bits) == 0) fault.buffer = find_buffer(fault.message.id);
  }
  find_launch(failure);
}

}  // namespace cuguard::detail

// Notices that kernels have written all of a buffer, after which they run faster and its shadow can go. It
// searches ever more rarely, since some buffers are never filled.
#include "checks/instance.hpp"
#include "checks/shadow_search.hpp"

#include <algorithm>
#include <set>

namespace cuguard::detail {
namespace {

constexpr std::uint64_t longest_pause = 256;

/// A search costs as much as a small launch. It soon pays for a kernel with this many threads.
constexpr std::size_t many_threads = std::size_t{1} << 16;

bool is_large(const record& entry) { return entry.info.bytes() >= least_searched_bytes; }

bool is_large(const launch_info& l) {
  return std::size_t{l.grid.x} * l.grid.y * l.grid.z >=
         many_threads / (l.block.x * l.block.y * l.block.z + 1);
}

/// For a buffer that has been given to `earlier` launches.
bool is_due(unsigned earlier, bool pays_soon) {
  return earlier >= (pays_soon ? 1 : 16) && ((earlier & (earlier - 1)) == 0 || earlier % longest_pause == 0);
}

}  // namespace

class all_written_check final : public check {
  void allocated(const record& entry, origin& views) override {
    if (views.shadow == 0 || !is_large(entry)) return;
    const records_lock records;
    schedule(plans_.start(records, entry.id), entry.id);
  }

  // Before the kernel and not behind it, where it could hold up a copy for want of a multiprocessor.
  void before_use(work& w) override {
    if (w.launch == nullptr || w.stream.captured()) return;
    for (auto u = w.uses.begin(); u != w.uses.end(); ++u) {
      const auto is_of_same_buffer = [&](const use& other) { return other.range.id == u->range.id; };
      if (u->doubtful || std::any_of(w.uses.begin(), u, is_of_same_buffer) || !count_launch(u->range.id, w))
        continue;
      const relaxed_capture relaxed;
      if (const auto memory = shadow::tracked(u->range.id)) enqueue_search(*memory, w.stream.handle());
    }
  }

  // This serves the kernels that `launch` does not see.
  void synchronized() override {
    for (context_state* c = newest_state(); c != nullptr; c = c->older) collect_verdicts(*c);
    for (const record_id id : take_due()) {
      const auto memory = shadow::tracked(id);
      if (memory && is_found_written(*memory, 0, memory->bytes())) memory->finish_searched(false);
    }
  }

  void freed(record& entry, fate) noexcept override {
    const records_lock records;
    if (const plan* const planned = plans_.find(records, entry.id)) agenda_.erase({planned->wait, entry.id});
  }

  struct plan {
    std::uint64_t wait = 0;  // The one at which to search next.
    std::uint64_t pause = 1;
  };

  void schedule(plan& next, record_id id) {
    next.wait = waits_ + next.pause;
    next.pause = std::min(2 * next.pause, longest_pause);
    agenda_.emplace(next.wait, id);
  }

  std::vector<record_id> take_due() {
    std::vector<record_id> due;
    const records_lock records;
    for (++waits_; !agenda_.empty() && agenda_.begin()->first <= waits_; agenda_.erase(agenda_.begin())) {
      const record_id id = agenda_.begin()->second;
      if (shadow_states().find(records, id)->wholly_written) continue;
      due.push_back(id);
      schedule(*plans_.find(records, id), id);
    }
    return due;
  }

  /// Returns whether a search should come first.
  static bool count_launch(record_id id, const work& w) {
    const records_lock records;
    shadow_state* const state = shadow_states().find(records, id);
    if (state == nullptr || state->wholly_written || state->entry->home != w.home) return false;
    return is_due(state->launches++, is_large(*state->entry) || is_large(*w.launch));
  }

  // Under the lock of the records.
  per_allocation<plan> plans_;
  std::set<std::pair<std::uint64_t, record_id>> agenda_;
  std::uint64_t waits_ = 0;
};

template check* instance_of<all_written_check>();

}  // namespace cuguard::detail

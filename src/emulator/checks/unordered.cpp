#include "checks/unordered.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "checks/regions.hpp"

namespace cuguard::detail::emulator {
namespace {

constexpr std::size_t most_remembered = 256;

struct held_finding {
  finding found;
  source_line at;
  std::uintptr_t address;
  std::uint64_t submission;
};

struct overlapping_work {
  traced_work* running = nullptr;
  std::deque<std::shared_ptr<traced_work>> finished;
  std::vector<held_finding> held;

  static overlapping_work& instance() {
    static auto& only = *new overlapping_work;
    return only;
  }
};

bool may_run_before(const traced_work& later, const traced_work& earlier) {
  if (later.stream == earlier.stream || earlier.finished_by < later.submission) return false;
  const auto waited = later.after.find(earlier.stream);
  return waited == later.after.end() || waited->second < earlier.position;
}

user_lines lines_of(const traced_work& work, const used_bytes& used) {
  user_lines lines = call_paths::all().lines_of(used.site);
  return lines.innermost_first.empty() ? work.origin->queued.lines() : lines;
}

std::string describe(const traced_work& work, const used_bytes& used) {
  const std::string queued = work.origin->queued.lines().text();
  return used.site == 0 ? text_of(queued, ", ", work.origin->title)
                        : text_of(lines_of(work, used).text(), ", in a kernel launched at ", queued);
}

void report(const traced_work& earlier, const used_bytes& written, const traced_work& later,
            const used_bytes& used) {
  const std::uintptr_t address = std::max(written.begin, used.begin);
  const auto memory = region_table::instance().find(address);
  finding found{mistake::unordered,
                false,
                text_of("unordered: ", later.origin->title, used.is_written ? " writes " : " reads ",
                        memory ? text_of("byte ", address - memory->begin, " of ", memory->title())
                               : "a device variable",
                        ", which earlier work on another stream has yet to write"),
                {{"at", describe(later, used)}, {"write", describe(earlier, written)}},
                "make the second stream wait, with an event or a synchronize"};
  if (written.site == 0) found.hint += "; even cudaMemcpy may return before pageable data has arrived";
  if (memory) memory->add_life(found);
  deliver(std::move(found), lines_of(later, used).innermost());
}

// Both lists are in the order of their starts.
void compare(const traced_work& earlier, const traced_work& later) {
  if (!may_run_before(later, earlier)) return;
  auto& held = overlapping_work::instance().held;
  // The library checks the order of its own calls.
  bool is_reported = earlier.origin->by != author::program && later.origin->by != author::program;
  auto used = later.used.begin();
  for (const used_bytes& written : earlier.used) {
    if (!written.is_written) continue;
    while (used != later.used.end() && used->end <= written.begin) ++used;
    if (used == later.used.end()) return;
    if (used->begin >= written.end || used->is_unchanged) continue;
    if (!std::exchange(is_reported, true)) report(earlier, written, later, *used);
    const auto is_explained = [&](const held_finding& each) {
      return each.submission == later.submission && each.address >= written.begin &&
             each.address < written.end;
    };
    held.erase(std::remove_if(held.begin(), held.end(), is_explained), held.end());
  }
}

}  // namespace

void set_running_work(traced_work* work) noexcept { overlapping_work::instance().running = work; }

std::vector<used_bytes>* bytes_of_running_work() noexcept {
  traced_work* const work = overlapping_work::instance().running;
  return work && work->origin && work->may_overlap ? &work->used : nullptr;
}

void note_finished(const std::shared_ptr<traced_work>& work) {
  if (work->used.empty()) return;
  std::sort(work->used.begin(), work->used.end(),
            [](const used_bytes& a, const used_bytes& b) { return a.begin < b.begin; });
  auto& finished = overlapping_work::instance().finished;
  for (const auto& other : finished) {
    if (other->submission < work->submission) {
      compare(*other, *work);
    } else {
      compare(*work, *other);
    }
  }
  finished.push_back(work);
  if (finished.size() > most_remembered) finished.pop_front();
}

void note_all_finished() {
  overlapping_work& state = overlapping_work::instance();
  state.finished.clear();
  for (held_finding& each : std::exchange(state.held, {})) deliver(std::move(each.found), each.at);
}

void deliver_unless_unordered(finding found, const source_line& at, std::uintptr_t address) {
  overlapping_work& state = overlapping_work::instance();
  if (state.running && state.running->may_overtake && state.held.size() < most_remembered) {
    state.held.push_back({std::move(found), at, address, state.running->submission});
  } else {
    deliver(std::move(found), at);
  }
}

}  // namespace cuguard::detail::emulator

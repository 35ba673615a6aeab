#include "checks/races.hpp"

#include <algorithm>
#include <set>

namespace cuguard::detail::emulator {
namespace {

// The reads from which some thread went on to an atomic on the same address. They stay so in later launches.
std::set<call_path>& looks_before_atomics() {
  static auto& sites = *new std::set<call_path>;
  return sites;
}

bool is_same_thread(const access& a, const access& b) noexcept {
  return a.block == b.block && a.thread == b.thread;
}

bool is_same_warp(const access& a, const access& b) noexcept {
  return a.block == b.block && a.thread / lanes_per_warp == b.thread / lanes_per_warp;
}

// One of the two changes the value.
bool conflict(const access& earlier, const access& later) noexcept {
  if (earlier.has(trait::coherent) && later.has(trait::coherent))
    return earlier.has(trait::updates) && later.has(trait::updates) && !is_same_warp(earlier, later);
  // A store that changes nothing has the value of the store before it.
  return !later.has(trait::store) || later.has(trait::changes | trait::atomic) || earlier.has(trait::atomic);
}

bool is_look_before_atomic(const access& read, const access& other) {
  if (read.traits != 0 || !other.has(trait::atomic)) return false;
  const auto& sites = looks_before_atomics();
  if (sites.count(read.site) != 0) return true;
  const source_line own = call_paths::all().lines_of(read.site).innermost();
  return std::any_of(sites.begin(), sites.end(), [&](call_path site) {
    const source_line look = call_paths::all().lines_of(site).innermost();
    return look.number == own.number && look.file == own.file;
  });
}

const char* hint_for(const access& earlier, const access& later, bool is_one_line) {
  if (earlier.has(trait::updates) && later.has(trait::updates))
    return "volatile does not make an update atomic";
  if (is_one_line && earlier.site == later.site && later.has(trait::store))
    return "the threads store different values: use an atomic, or give each its own element";
  if (earlier.block != later.block)
    return "blocks run in any order: use atomics, a second kernel, or __threadfence() and a flag";
  if (is_one_line) return "use an atomic, or read, then __syncthreads(), then write";
  if (is_same_warp(earlier, later))
    return "a __syncthreads() or __syncwarp() is missing between them; the lanes of a warp need not run in "
           "step, and here they do not";
  return "a __syncthreads() is missing between them";
}

}  // namespace

void race_check::compare(const word_in_use& used, const access& earlier, const access& made) {
  const std::uintptr_t word = (used.range.begin / history_word_bytes + used.word) * history_word_bytes;
  const unsigned shared_bytes = earlier.bytes & made.bytes;
  if (shared_bytes == 0 || !used.peers.holds(earlier) || !conflict(earlier, made) ||
      used.order.precedes(earlier, made.thread, word))
    return;
  const std::size_t offset = word + lowest_lane(shared_bytes) - used.range.begin;
  races_.try_emplace({earlier.site, made.site}, race{earlier, made, &used.range, offset});
}

bool race_check::examine(const word_in_use& used, const access& made, bool has_waited) {
  const auto for_each = [&](const access& latest, auto older_history::*older, auto visit) {
    if (!used.peers.holds(latest)) return;
    visit(latest);
    if (!latest.has_older) return;
    for (const access& each : used.range.history->older(used.word).*older) visit(each);
  };
  const access& write = used.history.write;
  const access& read = used.history.read;

  if (made.has(trait::atomic)) {
    for_each(read, &older_history::reads, [&](const access& each) {
      if (each.traits == 0 && is_same_thread(each, made) && used.order.is_since_barrier(each))
        looks_before_atomics().insert(each.site);
    });
  }
  // Where many threads store one value and read it back, only the latest of them is remembered.
  if (!made.has(trait::store) && read.knows_value && read.block == made.block && !write.has(trait::atomic) &&
      (read.thread == made.thread || has_waited))
    return true;
  // A thread that resets a counter after its own atomic comes after the atomics that it has seen.
  const bool resets = made.has(trait::store) && write.has(trait::atomic) && is_same_thread(write, made);
  const auto compare_with = [&](const access& each) {
    if ((!resets && !made.has(trait::atomic)) || !each.has(trait::atomic)) compare(used, each, made);
  };
  for_each(write, &older_history::writes, compare_with);
  if (made.has(trait::changes)) for_each(read, &older_history::reads, compare_with);
  return false;
}

void race_check::report(const launch_facts& launch) const {
  std::set<std::set<std::string>> reported;
  for (const auto& [sites, found] : races_) {
    const auto& [earlier, later, range, offset] = found;
    if (is_look_before_atomic(earlier, later) || is_look_before_atomic(later, earlier)) continue;
    const std::set<std::string> lines{launch.lines_of(earlier).text(), launch.lines_of(later).text()};
    if (!reported.insert(lines).second) continue;
    const bool earlier_leads = earlier.has(trait::changes);
    const access& writer = earlier_leads ? earlier : later;
    const access& other = earlier_leads ? later : earlier;
    finding race_found{mistake::data_race,
                       false,
                       text_of("data race: two threads use byte ", offset, " of ", range->title(),
                               ", and nothing orders them"),
                       {{writer.verb(), launch.where(writer)},
                        {other.verb(), launch.where(other)},
                        {"launched", launch.summary()}},
                       hint_for(earlier, later, lines.size() == 1)};
    range->add_life(race_found);
    deliver(std::move(race_found), launch.lines_of(writer).innermost());
  }
}

}  // namespace cuguard::detail::emulator

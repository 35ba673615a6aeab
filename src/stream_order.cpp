#include "stream_order.hpp"

#include "lasting_text.hpp"
#include "races.hpp"
#include "report/report.hpp"
#include "source_files.hpp"

#include <cuguard/detail/host_bounds.hpp>

#include <algorithm>

namespace cuguard::detail {
namespace {

/// A buffer forgets older uses than these, and so misses a race with them.
constexpr std::size_t most_uses = 64;

std::atomic<bool> several_streams{false};
std::atomic<unsigned> waits{0};

bool conflict(const use_facts& a, const use_facts& b) {
  return (a.writes || b.writes) && std::max(a.begin, b.begin) < std::min(a.end, b.end);
}

/// Whether all that conflicts with `older` conflicts with `newer`, and as certainly.
bool supersedes(const use_facts& newer, const use_facts& older) {
  return newer.stream == older.stream && newer.begin <= older.begin && older.end <= newer.end &&
         (newer.writes || !older.writes) &&
         (newer.kind == use_kind::transfer || older.kind == use_kind::kernel);
}

template <class Predicate>
void forget(std::vector<pending_use>& uses, Predicate done) {
  uses.erase(std::remove_if(uses.begin(), uses.end(), done), uses.end());
}

void remember(record& entry, const use_facts& use, const marker_ptr& end) {
  auto& uses = entry.uses;
  forget(uses,
         [&](const pending_use& old) { return old.end->known_reached() || supersedes(use, old.facts); });
  if (uses.size() == most_uses) {
    // A free must wait for every stream, so each keeps its last use if it can.
    const auto same_stream = std::find_if(
        uses.begin(), uses.end(), [&](const pending_use& old) { return old.facts.stream == use.stream; });
    uses.erase(same_stream != uses.end() ? same_stream : uses.begin());
  }
  uses.push_back({use, end});
  if (entry.facts.kind == memory::pinned) entry.set_host_state(key_of(entry.id) - 1);
}

}  // namespace

void note_concurrent_streams() noexcept { several_streams.store(true, std::memory_order_relaxed); }

void note_wait() noexcept { waits.fetch_add(1, std::memory_order_relaxed); }

operation::operation(use_kind kind, const call_site& call, const stream_ref& on, const std::string* kernel,
                     context* current)
    : stream_(on.get()), active_(any_file_is_checked()), home_(current) {
  if (!active_) return;
  if (stream_ != cudaStreamLegacy && !shared_stream::device_of(on)) note_concurrent_streams();
  active_ = (kind == use_kind::transfer || several_streams.load(std::memory_order_relaxed)) &&
            !is_capturing(stream_);
  if (!active_) return;
  common_.kind = kind;
  common_.call = lasting(call.name);
  common_.kernel = kernel;
  common_.at = lasting(call.at);
  common_.handle = stream_;
  common_.stream_created = shared_stream::line_of(on);
  common_.stream = stream_identity(stream_);
}

void operation::uses(record_id id, const std::byte* first, std::size_t bytes, bool writes) {
  if (!active_ || id == 0) return;
  ranges_.reserve(8);
  use_facts& use = ranges_.emplace_back(id, common_).second;
  use.begin = address_of(first);
  use.end = use.begin + bytes;
  use.writes = writes;
}

void operation::may_use(record_id id) {
  if (active_ && id != 0) ranges_.emplace_back(id, common_).second.doubtful = true;
}

void operation::begin() {
  if (ranges_.empty()) return;
  std::vector<suspicion> suspicions;
  std::vector<marker_ptr> prerequisites;
  {
    const records_lock records;
    const auto is_untracked = [&](const auto& range) {
      const record* const entry = records.find_live(range.first);
      return entry == nullptr || !entry->checked;
    };
    ranges_.erase(std::remove_if(ranges_.begin(), ranges_.end(), is_untracked), ranges_.end());
    for (const auto& [id, use] : ranges_) {
      const record& entry = *records.find_live(id);
      // The poison must not land on top of what this stream writes.
      if (entry.ready != nullptr && entry.on.get() != stream_) prerequisites.push_back(entry.ready);
      for (const pending_use& earlier : entry.uses) {
        if (earlier.facts.stream == use.stream || earlier.end->known_reached()) continue;
        if (use.kind == use_kind::free) prerequisites.push_back(earlier.end);
        if ((use.kind == use_kind::free && !earlier.facts.doubtful) || conflict(earlier.facts, use))
          suspicions.push_back({id, earlier, use, {}});
      }
    }
  }
  if (ranges_.empty()) return;
  if (home_ == nullptr) home_ = &current_context({common_.call, common_.at});

  marker_ptr start;
  for (suspicion& s : suspicions) {
    if (!s.earlier.end->pending()) continue;
    if (start == nullptr) start = marker::place(*home_, stream_, timing::on);
    s.later_start = start;
    if (start != nullptr) watch(std::move(s));
  }
  for (const marker_ptr& prerequisite : prerequisites)
    check(prerequisite->hold_back(stream_), {common_.call, common_.at});
}

marker_ptr operation::end() {
  marker_ptr placed = ranges_.empty() ? nullptr : marker::place(*home_, stream_, timing::on);
  if (placed == nullptr) return nullptr;
  const records_lock records;
  for (const auto& [id, use] : ranges_) {
    if (record* const entry = records.find_live(id)) remember(*entry, use, placed);
  }
  return placed;
}

void vet_host_access(record_id id, bool freed, const volatile void* address, bool writes, word index,
                     word extent, element type, site at) {
  // A host function has its place in a stream, so the transfers that are pending may all come after it.
  thread_local const bool runs_host_functions = is_in_host_function();
  if (runs_host_functions && !freed) return;

  use_facts access;
  access.begin = address_of(address);
  access.end = access.begin + type.bytes;
  access.writes = writes;

  // Asking about a transfer that does not conflict only speeds up later accesses, and is done once for each
  // wait.
  std::vector<pending_use> to_ask;
  bool stale = false;
  {
    const records_lock records;
    record* const entry = records.find_live(id);
    stale = entry == nullptr && (records.find(id) != nullptr || records.was_reused(id));
    if (entry != nullptr) {
      forget(entry->uses, [](const pending_use& use) { return use.end->known_reached(); });
      if (entry->uses.empty()) entry->set_host_state(key_of(id));
      const unsigned now = waits.load(std::memory_order_relaxed);
      const bool waited = std::exchange(entry->waits_seen, now) != now;
      std::copy_if(entry->uses.begin(), entry->uses.end(), std::back_inserter(to_ask),
                   [&](const pending_use& use) { return waited || conflict(use.facts, access); });
    }
  }
  if (stale) throw_fault(fault::stale, index, extent, 0, id, type, at);
  for (const pending_use& use : to_ask) {
    if (use.end->pending() && conflict(use.facts, access)) {
      raise(report_early_host_access({fault::index, index, extent, 0, id, type, find_buffer(id)}, use.facts),
            at);
    }
  }
}

}  // namespace cuguard::detail

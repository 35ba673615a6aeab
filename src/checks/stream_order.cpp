#include "checks/stream_order.hpp"

#include "checks/instance.hpp"
#include "checks/stream_conflicts.hpp"
#include "memory/layout.hpp"
#include "records/lasting_text.hpp"
#include "records/runtime_errors.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

/// A buffer forgets older uses than these, and so misses a conflict with them.
constexpr std::size_t most_uses = 64;

bool conflict(const use_info& a, const use_info& b) {
  return (a.writes || b.writes) && intersect(a.bytes, b.bytes);
}

/// Whether all that conflicts with `older` conflicts with `newer`, and as certainly.
bool supersedes(const use_info& newer, const use_info& older) {
  return newer.stream == older.stream && newer.bytes.covers(older.bytes) && (newer.writes || !older.writes) &&
         (newer.kind == use_kind::transfer || older.kind == use_kind::kernel);
}

template <class Predicate>
void forget(std::vector<pending_use>& uses, Predicate done) {
  uses.erase(std::remove_if(uses.begin(), uses.end(), done), uses.end());
}

void remember(std::vector<pending_use>& uses, const use_info& latest, const marker_ptr& end) {
  forget(uses,
         [&](const pending_use& old) { return old.end->known_reached() || supersedes(latest, old.info); });
  if (uses.size() == most_uses) {
    // A free must wait for every stream, so each keeps its last use if it can.
    const auto same_stream = std::find_if(
        uses.begin(), uses.end(), [&](const pending_use& old) { return old.info.stream == latest.stream; });
    uses.erase(same_stream != uses.end() ? same_stream : uses.begin());
  }
  uses.push_back({latest, end});
}

/// A transfer can conflict with the host, but a launch only with another stream.
bool is_watched(const work& w) {
  return (streams_may_overlap(w.on) || w.kind == use_kind::transfer) && !w.stream.captured();
}

/// What all the uses of the work have in common. This calls the runtime.
use_info describe(const work& w) {
  use_info common;
  common.kind = w.kind;
  common.call = lasting(w.call.name);
  common.kernel = w.launch != nullptr ? w.launch->kernel : nullptr;
  common.at = lasting(w.call.at);
  common.stream = w.stream.identity();
  common.handle = w.stream.handle();
  common.stream_created = shared_stream::line_of(w.on);
  return common;
}

use_info describe(use_info common, const use& u) {
  // Of a view with gaps on several axes this is only a part, which may miss a conflict but invents none.
  common.bytes = bytes_in(some_slice_of(u.range, u.element_bytes), u.element_bytes);
  common.writes = u.writes;
  common.doubtful = u.doubtful;
  return common;
}

}  // namespace

struct recent_uses {
  std::vector<pending_use> pending;
  unsigned waits_seen = 0;
};

class stream_order_check final : public check {
 public:
  std::optional<use_info> find_in_flight(record_id id, const use_info& access) {
    // Asking about a transfer that does not conflict only speeds up later accesses, and is done once for each
    // wait.
    std::vector<pending_use> to_ask;
    {
      const records_lock records;
      record* const entry = records.find_live(id);
      recent_uses* const uses = uses_.find(records, id);
      if (entry == nullptr || uses == nullptr) return std::nullopt;
      forget(uses->pending, [](const pending_use& u) { return u.end->known_reached(); });
      if (uses->pending.empty()) entry->set_host_state(key_of(id));
      const unsigned now = waits_.load(std::memory_order_relaxed);
      const bool has_waited = std::exchange(uses->waits_seen, now) != now;
      std::copy_if(uses->pending.begin(), uses->pending.end(), std::back_inserter(to_ask),
                   [&](const pending_use& u) { return has_waited || conflict(u.info, access); });
    }
    for (const pending_use& u : to_ask) {
      // A kernel may use only some of a mapped buffer, or be waiting for the host to write it.
      if (u.end->pending() && u.info.kind == use_kind::transfer && conflict(u.info, access)) return u.info;
    }
    return std::nullopt;
  }

 private:
  void allocated(const record& entry, origin&) override { uses_.start(records_lock(), entry.id); }

  void before_use(work& w) override {
    if (!is_watched(w)) return;
    const use_info common = describe(w);
    std::vector<suspicion> suspicions;
    std::vector<marker_ptr> prerequisites;
    {
      const records_lock records;
      for (const use& u : w.uses) {
        const recent_uses* const uses = uses_.find(records, u.range.id);
        if (uses == nullptr) continue;
        const use_info later = describe(common, u);
        for (const pending_use& earlier : uses->pending) {
          if (earlier.info.stream == later.stream || earlier.end->known_reached()) continue;
          if (w.kind == use_kind::free) prerequisites.push_back(earlier.end);
          if (w.kind == use_kind::free ? !earlier.info.doubtful : conflict(earlier.info, later))
            suspicions.push_back({u.range.id, earlier, later, {}});
        }
      }
    }

    marker_ptr start;
    for (suspicion& s : suspicions) {
      if (!s.earlier.end->pending()) continue;
      if (start == nullptr) start = marker::place(w.state(), w.stream.handle(), timing::on);
      s.later_start = start;
      if (start != nullptr) watch_conflict(std::move(s));
    }
    for (const marker_ptr& prerequisite : prerequisites)
      check_cuda(prerequisite->hold_back(w.stream.handle()));
  }

  void after_use(work& w) override {
    const auto has_record = [](const use& u) { return u.range.id != 0; };
    if (w.waits || !is_watched(w) || std::none_of(w.uses.begin(), w.uses.end(), has_record)) return;
    const use_info common = describe(w);
    w.end = marker::place(w.state(), w.stream.handle(), timing::on);
    const records_lock records;
    for (const use& u : w.uses) {
      record* const entry = records.find_live(u.range.id);
      recent_uses* const uses = uses_.find(records, u.range.id);
      if (w.end == nullptr || entry == nullptr || uses == nullptr) continue;
      remember(uses->pending, describe(common, u), w.end);
      if (entry->info.is_on_host()) entry->set_host_state(key_of(entry->id) - 1);
    }
  }

  void waited() override {
    waits_.fetch_add(1, std::memory_order_relaxed);
    judge_conflicts();
  }

  // A free on one stream does not wait for the others by itself.
  void freeing(const record& entry) noexcept override try {
    if (!entry.info.is_stream_ordered()) return;
    const work_stream stream(entry.on.get());
    const region all{entry.info.data, entry.info.bytes(), 1, 0, true, entry.id};
    work free{use_kind::free, {"the buffer's end", entry.info.allocated}, entry.on, stream, {{all, 1, true}}};
    before_use(free);
  } catch (const runtime_failure& failed) {
    check_later(failed.status, buffer_destructor);
  } catch (const std::bad_alloc&) {
    succeeded(wait_sparing_captures());
  }

  void freed(record& entry, fate) noexcept override {
    const records_lock records;
    if (recent_uses* const uses = uses_.find(records, entry.id)) uses->pending.clear();
  }

  per_allocation<recent_uses> uses_;
  std::atomic<unsigned> waits_{0};
};

template check* instance_of<stream_order_check>();

std::optional<use_info> transfer_in_flight(record_id id, std::uintptr_t first, std::size_t bytes,
                                           bool writes) {
  use_info access;
  access.bytes = {first, first + bytes};
  access.writes = writes;
  return forever<stream_order_check>().find_in_flight(id, access);
}

}  // namespace cuguard::detail

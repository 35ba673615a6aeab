#include "checks/unwritten.hpp"

#include "checks/instance.hpp"
#include "checks/liveness.hpp"
#include "checks/poison.hpp"
#include "checks/shadow.hpp"
#include "checks/shadow_jobs.hpp"
#include "checks/transferred.hpp"
#include "memory/sources.hpp"
#include "records/launch_log.hpp"
#include "records/runtime_errors.hpp"

namespace cuguard::detail {
namespace {

/// The live allocations of a context that have marks, and of which `chosen` holds.
template <class Predicate>
std::vector<record_id> shadowed_in(const context_state& home, Predicate chosen) {
  std::vector<record_id> ids;
  const records_lock records;
  for (const record* entry : records.live()) {
    shadow_state* const state = shadow_states().find(records, entry->id);
    if (entry->home == &home && state != nullptr && chosen(*state)) ids.push_back(entry->id);
  }
  return ids;
}

void stop_tracking(record_id id) {
  if (const auto memory = shadow::tracked(id)) memory->finish();
}

}  // namespace

class unwritten_check final : public check {
  void allocated(const record& entry, origin& views) override {
    const buffer_info& info = entry.info;
    const bool is_overwritten = entry.use == purpose::overwritten;
    if (!entry.adopted && entry.obtained != obtain::inherit && !is_overwritten &&
        entry.holds != contents::poisoned)
      fill_with_poison(entry);
    if (views.state == nullptr) return;

    // The host writes managed memory unseen. Memory that starts within a word, or has no room for marks,
    // also counts as written.
    cudaStream_t stream = info.is_stream_ordered() ? entry.on.get() : nullptr;
    shadow_state& state = shadow_states().start(records_lock(), entry.id);
    state.entry = &entry;
    state.state_word = views.state;
    block marks{nullptr, shadow_bytes(info), contents::zeroed};
    state.wholly_written = is_overwritten || entry.obtained == obtain::adopt || info.is_shared_with_host() ||
                           address_of(info.data) % word_bytes != 0 ||
                           !succeeded(allocate_beside(entry, marks));
    state.marks = marks.data;
    if (state.wholly_written) {
      check_cuda(set_state(*entry.home, views.state, key_of(entry.id), stream));
    } else {
      if (marks.holds != contents::zeroed)
        set_marks(entry, state.marks, words_in(info.bytes_in_use()), false);
      views.shadow = address_of(state.marks) - address_of(info.data) / word_bytes;
    }
    state.poisoned = mark_end_of_poisoning(entry);
  }

  void grown(const record& entry, std::size_t old_bytes) override {
    fill_with_poison(entry, old_bytes);
    if (const auto memory = shadow::with_marks(entry.id)) memory->track_from(old_bytes);
  }

  // The poison must not land on top of what another stream writes.
  void before_use(work& w) override {
    if (!streams_may_overlap(w.on)) return;
    std::vector<marker_ptr> pending;
    {
      const records_lock records;
      for (const use& u : w.uses) {
        const shadow_state* const state = shadow_states().find(records, u.range.id);
        if (state != nullptr && state->poisoned != nullptr && !state->poisoned->known_reached() &&
            state->entry->on.get() != w.stream.handle())
          pending.push_back(state->poisoned);
      }
    }
    if (pending.empty() || w.stream.captured()) return;
    for (const marker_ptr& poisoned : pending) check_cuda(poisoned->hold_back(w.stream.handle()));
  }

  void after_use(work& w) override {
    if (w.launch == nullptr)
      return w.uses.size() == 2 ? mark_copied(w.uses[0], w.uses[1], w.stream)
                                : mark_written(w.uses[0], w.stream);
    const records_lock records;
    for (const use& u : w.uses) {
      shadow_state* const state = u.writes ? shadow_states().find(records, u.range.id) : nullptr;
      if (state != nullptr && (!state->wholly_written || state->exposed)) state->last_writer = *w.launch;
    }
  }

  void releasing(const record& entry) override { stop_tracking(entry.id); }

  void freeing(const record& entry) noexcept override {
    {
      const records_lock records;
      if (shadow_state* const state = shadow_states().find(records, entry.id)) {
        state->wholly_written = true;
        state->exposed = false;
      }
    }
    await_shadow_users(entry.id);
  }

  // One kernel now does the work of the next allocation's two memsets, and tells old views that they are
  // stale.
  void recycling(record& entry) noexcept override try {
    const shadow_state* const state = shadow_states().find(records_lock(), entry.id);
    if (state == nullptr) return;
    block marks{take_marks(entry.id), shadow_bytes(entry.info)};
    shadow_job job;
    job.kind = shadow_job::wipe;
    job.end = words_in(entry.info.bytes());
    job.marks = reinterpret_cast<unsigned char*>(marks.data);
    job.state = state->state_word;
    job.new_state = key_of(entry.id) + 1;
    job.words = reinterpret_cast<std::uint32_t*>(entry.info.data);
    if (enqueue_shadow_job(*entry.home, job, entry.on.get())) {
      entry.holds = contents::poisoned;
      marks.holds = contents::zeroed;
    }
    check_later(free_beside(entry, marks, free_order::as_allocated), buffer_destructor);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next allocation does the work.
  }

  void freed(record& entry, fate what) noexcept override {
    std::byte* const marks = take_marks(entry.id);
    if (marks != nullptr && what != fate::lost) {
      if (what == fate::still_there) succeeded(wait_sparing_captures());
      const free_order order =
          what == fate::freed_in_stream ? free_order::as_allocated : free_order::device_is_idle;
      check_later(free_beside(entry, {marks, shadow_bytes(entry.info)}, order), buffer_destructor);
    }
    const records_lock records;
    if (shadow_state* const state = shadow_states().find(records, entry.id)) state->poisoned = nullptr;
  }

  void give_up_memory(context_state& home) override {
    const std::vector<record_id> ids =
        shadowed_in(home, [](shadow_state& state) { return state.gives_up_marks = state.marks != nullptr; });
    for (const record_id id : ids) {
      await_shadow_users(id);
      stop_tracking(id);
      await_shadow_users(id);
    }
    const waiting_scope waiting;
    check_cuda(wait_sparing_captures());
    for (const record_id id : ids) succeeded(cudaFree(take_marks(id)));
  }
};

template check* instance_of<unwritten_check>();

bool is_live_and_written(record_id id) {
  const records_lock records;
  const shadow_state* const state = shadow_states().find(records, id);
  return records.find_live(id) != nullptr && (state == nullptr || state->wholly_written);
}

void excuse_unwritten(const failed_launch& failure) {
  const auto& launch = failure.launch;
  const record_id read = failure.faults.front().reads_unwritten() ? failure.faults.front().message.id : 0;
  const auto excuse = [&](shadow_state& state) {
    const bool may_have_written = !launch || launch->hides_views || launch->captured ||
                                  (state.last_writer && not_after(launch->number, state.last_writer->number));
    if (state.entry->id == read || !may_have_written) return false;
    state.exposed = false;
    state.excused |= !state.wholly_written;
    return !state.wholly_written;
  };
  try {
    for (const record_id id : shadowed_in(*failure.home, excuse)) stop_tracking(id);
  } catch (const runtime_failure& failed) {
    succeeded(failed.status);  // Kernels were not told, but their reads are still dropped as excused.
  }
}

bool is_unwritten_excused(record_id id) {
  const records_lock records;
  const shadow_state* const state = shadow_states().find(records, id);
  return state != nullptr && state->excused;
}

}  // namespace cuguard::detail

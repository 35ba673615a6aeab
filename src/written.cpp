#include "written.hpp"

#include "copy.hpp"
#include "fill.hpp"
#include "launch_log.hpp"
#include "liveness.hpp"
#include "memory.hpp"
#include "unwritten_copies.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace cuguard::detail {
namespace {

/// Poisoning commits managed memory, which a program may have asked for far more of than it will touch.
constexpr std::size_t most_poisoned_managed = std::size_t{1} << 30;
/// A smaller shadow that is no longer needed stays until its buffer dies.
constexpr std::size_t least_reclaimed = std::size_t{1} << 20;
/// Kernels on a smaller buffer lose less to the tracking than a look at its shadow costs.
constexpr std::size_t least_looked_at = std::size_t{1} << 18;

void forget_shadow(const tracked& t) {
  const records_lock records;
  record* const entry = records.find_live(t.id);
  if (entry == nullptr) return;
  entry->wholly_written = true;
  if (words_in(t.bytes) < least_reclaimed) return;
  const std::lock_guard lock(t.home->mutex);
  t.home->spent_shadows.insert(t.id);
}

void finish(const tracked& t, cudaStream_t stream, const call_site& call) {
  if (t.home->alive()) check(set_state(*t.home, t.state, key_of(t.id), stream), call);
  forget_shadow(t);
}

enum class coverage_after { unchanged, more, all };

/// The host's own list of written bytes, by which it learns that a buffer was written piece by piece.
coverage_after add_range(const tracked& t, std::size_t begin, std::size_t end, bool remember) {
  const records_lock records;
  record* const entry = records.find_live(t.id);
  if (entry == nullptr) return coverage_after::unchanged;
  if (entry->marked.contains(begin, end)) return coverage_after::unchanged;
  if (remember) entry->marked.add(begin, end);
  return entry->marked.contains(0, t.bytes) ? coverage_after::all : coverage_after::more;
}

void mark(const tracked& t, const std::byte* first, std::size_t bytes, cudaStream_t stream,
          const call_site& call) {
  // A graph would keep the shadow's address beyond its life, and a pool's is not yet there for other streams.
  if (stream != nullptr ? is_capturing(stream) : t.pooled) return finish(t, nullptr, call);
  if (!t.home->alive()) return;

  const auto begin = static_cast<std::size_t>(first - t.data);
  const std::size_t end = std::min(begin + bytes, t.bytes);
  if (begin >= end || add_range(t, begin, end, false) == coverage_after::unchanged) return;

  const relaxed_capture relaxed;
  if (end - begin < t.bytes) {
    std::byte* const marks = t.shadow + begin / word_bytes;
    const std::size_t n = words_in(end) - begin / word_bytes;
    check(stream != nullptr ? cudaMemsetAsync(marks, 1, n, stream) : t.home->set_now(marks, 0x01010101, n),
          call);
  }
  if (add_range(t, begin, end, true) == coverage_after::all) finish(t, stream, call);
}

/// Reads the shadow from word `from` on, in growing steps, so that a look that finds nothing new is cheap.
std::size_t first_unmarked(const tracked& t, std::size_t from, const call_site& call) {
  constexpr std::size_t longest_step = std::size_t{8} << 20;
  std::vector<unsigned char> marks;
  for (std::size_t step = 1024; from < words_in(t.bytes); step = std::min(step * 8, longest_step)) {
    marks.resize(std::min(step, words_in(t.bytes) - from));
    check(t.home->copy_now(marks.data(), t.shadow + from, marks.size()), call);
    const auto unmarked = std::find(marks.begin(), marks.end(), 0);
    from += static_cast<std::size_t>(unmarked - marks.begin());
    if (unmarked != marks.end()) break;
  }
  return from;
}

std::optional<tracked> lease_if_unwritten(record_id id, bool or_exposed) {
  if (id == 0) return std::nullopt;
  const records_lock records;
  record* const e = records.find_live(id);
  if (e == nullptr || (e->wholly_written && !(or_exposed && e->exposed))) return std::nullopt;
  const buffer_facts& facts = e->facts;
  ++e->leases;
  return tracked{id,
                 e->home,
                 e->device_state,
                 e->shadow,
                 facts.data,
                 facts.bytes(),
                 facts.kind == memory::pooled,
                 e->exposed,
                 tracked::lease(e)};
}

}  // namespace

std::optional<tracked> find_tracked(record_id id) { return lease_if_unwritten(id, false); }

std::optional<tracked> find_poisoned(record_id id) { return lease_if_unwritten(id, true); }

void await_leases(record_id id) noexcept {
  const record* const entry = records_lock().find(id);
  while (entry != nullptr && entry->leases != 0) std::this_thread::yield();
}

void start_as_written(record& entry, const call_site& call) {
  attach_state(entry);
  check(set_state(*entry.home, entry.device_state, key_of(entry.id), nullptr), call);
}

void start_tracking(record& entry, const buffer_facts& facts, const call_site& call) {
  const std::size_t words = words_in(facts.bytes());
  if (words == 0) return;
  if (facts.kind == memory::pinned) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(facts.data), words, poison);
    return;
  }

  const relaxed_capture relaxed;
  const bool pooled = facts.kind == memory::pooled;
  const bool managed = facts.kind == memory::managed;
  cudaStream_t stream = pooled ? entry.on.get() : nullptr;
  const auto set = [&](std::byte* to, std::uint32_t pattern, std::size_t bytes) {
    const std::size_t unit = pattern == 0 ? 1 : word_bytes;
    check(pooled ? enqueue_fill({to, bytes / unit}, bytes_of(&pattern), unit, stream)
                 : entry.home->set_now(to, pattern, bytes),
          call);
  };
  if (facts.borrowed) {
    // The bytes around the view are not the library's to write.
    const std::size_t head = facts.pitch - facts.cols * facts.type.bytes != 0 ? word_bytes : 0;
    if (facts.bytes() >= head + word_bytes)
      set(facts.data + head, poison, (facts.bytes() - head) / word_bytes * word_bytes);
  } else if (!managed || facts.bytes() <= most_poisoned_managed) {
    set(facts.data, poison, words * word_bytes);
  }
  // A graph allocates its memory anew at each replay, so that has no one life to follow.
  if (entry.made_in_capture) return;

  // Any device may use managed memory, and not every device could reach the state. The host writes it unseen.
  if (!managed || device_count() == 1) attach_state(entry);
  if (!managed && entry.device_state != nullptr) entry.shadow = acquire_beside(entry, facts.kind, words);
  entry.wholly_written = entry.shadow == nullptr;
  if (entry.wholly_written) {
    check(set_state(*entry.home, entry.device_state, key_of(entry.id), stream), call);
  } else {
    set(entry.shadow, 0, words);
  }
  if (!pooled) return;
  entry.ready = marker::place(*entry.home, stream);
  if (entry.ready == nullptr) check(cudaStreamSynchronize(stream), call);
}

void stop_tracking(record& entry, const call_site& call) {
  note_wholly_written(entry.id, call);
  std::byte* const shadow = take_shadow(entry.id);
  if (shadow == nullptr || !entry.home->alive()) return;
  const context_scope scope = entry.home->enter();
  const relaxed_capture relaxed;
  succeeded(wait_sparing_captures());
  succeeded(cudaFree(shadow));
}

std::uintptr_t shadow_bias(const record& entry) {
  return address_of(entry.shadow) - address_of(entry.facts.data) / word_bytes;
}

void note_written(const region& to, std::size_t element_bytes, cudaStream_t stream, const call_site& call) {
  const std::size_t bytes = to.pitch != 0 ? to.rows * to.pitch : to.cols * element_bytes;
  const auto t = find_poisoned(to.id);
  if (!t) return;
  const auto begin = static_cast<std::size_t>(to.data - t->data);
  if (const auto unwritten = find_tracked(to.id)) mark(*unwritten, to.data, bytes, stream, call);
  note_verified(to.id, begin, begin + bytes);
}

void note_verified(record_id id, std::size_t begin, std::size_t end) {
  const records_lock records;
  record* const entry = records.find_live(id);
  if (entry == nullptr) return;
  entry->transferred.add(begin, end);
  if (entry->transferred.contains(0, entry->facts.bytes())) entry->exposed = false;
}

void note_writer(record_id id, const launch_facts& launch) {
  const records_lock records;
  record* const entry = records.find_live(id);
  if (entry != nullptr && (!entry->wholly_written || entry->exposed)) entry->last_writer = launch;
}

void excuse_unwritten(const failed_launch& failure) {
  const auto& launch = failure.launch;
  const auto may_have_written = [&](const record& entry) {
    if (!launch || launch->hides_views || launch->captured) return true;
    return entry.last_writer && not_after(launch->number, entry.last_writer->number);
  };
  const record_id read = failure.faults.front().reads_unwritten() ? failure.faults.front().note.id : 0;
  std::vector<record_id> ids;
  {
    const records_lock records;
    for (record* entry : records.live()) {
      if (entry->home != failure.home || entry->id == read || !may_have_written(*entry)) continue;
      entry->exposed = false;
      entry->excused |= !entry->wholly_written;
      if (!entry->wholly_written) ids.push_back(entry->id);
    }
  }
  // If kernels cannot be told, their reads are still dropped as excused.
  for (const record_id id : ids) {
    const auto t = find_tracked(id);
    if (t && (!t->home->alive() || succeeded(set_state(*t->home, t->state, key_of(id), nullptr))))
      forget_shadow(*t);
  }
}

bool is_unwritten_excused(record_id id) {
  const records_lock records;
  const record* const entry = records.find(id);
  return entry != nullptr && entry->excused;
}

void note_copied(const region& to, const region& from, std::size_t element_bytes, cudaStream_t stream,
                 const call_site& call) {
  const auto destination = find_tracked(to.id);
  const auto source = find_tracked(from.id);
  const std::size_t bytes = from.extent_in_bytes(element_bytes);
  const bool same_layout = to.extent_in_bytes(element_bytes) == bytes;
  const bool whole_words = (address_of(to.data) | address_of(from.data) | bytes) % word_bytes == 0;
  if (!destination || !source || !same_layout || !whole_words || is_capturing(stream)) {
    return note_written(to, element_bytes, stream, call);
  }

  const auto shadow_of = [](const tracked& t, const std::byte* p) {
    return t.shadow + static_cast<std::size_t>(p - t.data) / word_bytes;
  };
  const copy_side shadow_to{shadow_of(*destination, to.data), 0, destination->home->device};
  const copy_side shadow_from{shadow_of(*source, from.data), 0, source->home->device};
  check(enqueue_copy(shadow_to, shadow_from, bytes / word_bytes, 1, stream), call);
  forget_downloads_of(to.id);
  const records_lock records;
  if (record* const entry = records.find_live(to.id)) {
    // They may no longer hold.
    entry->marked.clear();
    entry->transferred.clear();
  }
}

void note_wholly_written(record_id id, const call_site& call) {
  if (const auto t = find_tracked(id)) finish(*t, nullptr, call);
}

bool is_live_and_written(record_id id, const call_site& call) {
  std::size_t seen = 0;
  marker_ptr ready;
  {
    const records_lock records;
    record* const entry = records.find_live(id);
    if (entry == nullptr || entry->wholly_written) return entry != nullptr;
    const unsigned n = entry->launches++;
    const bool is_due = n >= 2 && ((n & (n - 1)) == 0 || n % 256 == 0);
    if (!is_due || entry->facts.bytes() < least_looked_at) return false;
    seen = entry->words_seen_written;
    ready = entry->ready;
  }
  const auto t = find_tracked(id);
  if (!t || (ready != nullptr && !ready->passed())) return false;

  seen = first_unmarked(*t, seen, call);
  if (seen == words_in(t->bytes)) {
    finish(*t, nullptr, call);
    return true;
  }
  const records_lock records;
  if (record* const entry = records.find_live(id)) entry->words_seen_written = seen;
  return false;
}

std::byte* take_shadow(record_id id) noexcept {
  await_leases(id);
  const records_lock records;
  record* const entry = records.find(id);
  if (entry == nullptr || entry->shadow == nullptr) return nullptr;
  const std::lock_guard lock(entry->home->mutex);
  entry->home->spent_shadows.erase(id);
  return std::exchange(entry->shadow, nullptr);
}

void note_exposed(record_id id, const volatile void* first, std::size_t bytes) {
  const auto t = find_tracked(id);
  if (!t) return;
  {
    const records_lock records;
    t->held->exposed = true;
  }
  mark(*t, bytes_of(first), bytes, nullptr, {"data", {}});
}

}  // namespace cuguard::detail

#include "written.hpp"

#include "fill.hpp"
#include "liveness.hpp"
#include "memory.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace cuguard::detail {
namespace {

/// Poisoning commits managed memory, which a program may have asked for far more of than it will touch.
constexpr std::size_t most_poisoned_managed = std::size_t{1} << 30;
/// A smaller shadow that is no longer needed stays until its buffer dies.
constexpr std::size_t least_reclaimed = std::size_t{1} << 20;
constexpr std::size_t most_ranges = 64;
/// Kernels on a smaller buffer lose less to the tracking than a look at its shadow costs.
constexpr std::size_t least_looked_at = std::size_t{1} << 18;

void finish(const tracked& t, cudaStream_t stream, const call_site& call) {
  if (t.home->alive()) check(set_state(*t.home, t.state, key_of(t.id), stream), call);
  const records_lock records;
  record* const entry = records.find_live(t.id);
  if (entry == nullptr) return;
  entry->wholly_written = true;
  if (words_in(t.bytes) < least_reclaimed) return;
  const std::lock_guard lock(t.home->mutex);
  t.home->spent_shadows.insert(t.id);
}

enum class coverage_after { unchanged, more, all };

/// The host's own list of written bytes, by which it learns that a buffer was written piece by piece.
coverage_after add_range(const tracked& t, std::size_t begin, std::size_t end, bool remember) {
  const records_lock records;
  record* const entry = records.find_live(t.id);
  if (entry == nullptr) return coverage_after::unchanged;
  auto& ranges = entry->written_ranges;
  const auto contains = [&](const auto& r) { return r.first <= begin && end <= r.second; };
  if (std::any_of(ranges.begin(), ranges.end(), contains)) return coverage_after::unchanged;
  if (!remember) return coverage_after::more;

  const auto absorb = [&](const auto& r) {
    if (r.second < begin || end < r.first) return false;
    begin = std::min(begin, r.first);
    end = std::max(end, r.second);
    return true;
  };
  ranges.erase(std::remove_if(ranges.begin(), ranges.end(), absorb), ranges.end());
  if (ranges.size() < most_ranges) ranges.emplace_back(begin, end);
  return begin == 0 && end >= t.bytes ? coverage_after::all : coverage_after::more;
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
  cudaStream_t on = stream != nullptr ? stream : t.home->private_stream;
  if (end - begin < t.bytes) {
    check(cudaMemsetAsync(t.shadow + begin / word_bytes, 1, words_in(end) - begin / word_bytes, on), call);
    if (stream == nullptr) check(cudaStreamSynchronize(on), call);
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

}  // namespace

std::optional<tracked> find_tracked(record_id id) {
  if (id == 0) return std::nullopt;
  const records_lock records;
  record* const e = records.find_live(id);
  if (e == nullptr || e->wholly_written) return std::nullopt;
  const buffer_facts& facts = e->facts;
  ++e->leases;
  return tracked{id,
                 e->home,
                 e->device_state,
                 e->shadow,
                 facts.data,
                 facts.bytes(),
                 facts.kind == memory::pooled,
                 tracked::lease(e)};
}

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
  cudaStream_t stream = pooled ? entry.on.get() : entry.home->private_stream;
  if (!managed || facts.bytes() <= most_poisoned_managed) {
    check(enqueue_fill({facts.data, words}, bytes_of(&poison), word_bytes, stream), call);
  }
  // A graph allocates its memory anew at each replay, so that has no one life to follow.
  if (entry.made_in_capture) return;

  // Any device may use managed memory, and not every device could reach the state. The host writes it unseen.
  if (!managed || device_count() == 1) attach_state(entry);
  if (!managed && entry.device_state != nullptr) entry.shadow = acquire_beside(entry, facts.kind, words);
  entry.wholly_written = entry.shadow == nullptr;
  check(entry.wholly_written ? set_state(*entry.home, entry.device_state, key_of(entry.id), stream)
                             : cudaMemsetAsync(entry.shadow, 0, words, stream),
        call);
  if (pooled) entry.ready = marker::place(*entry.home, stream);
  if (entry.ready == nullptr) check(cudaStreamSynchronize(stream), call);
}

std::uintptr_t shadow_bias(const record& entry) {
  return address_of(entry.shadow) - address_of(entry.facts.data) / word_bytes;
}

void note_written(const region& to, std::size_t element_bytes, cudaStream_t stream, const call_site& call) {
  const std::size_t bytes = to.pitch != 0 ? to.rows * to.pitch : to.cols * element_bytes;
  if (const auto t = find_tracked(to.id)) mark(*t, to.data, bytes, stream, call);
}

void note_copied(const region& to, const region& from, std::size_t element_bytes, cudaStream_t stream,
                 const call_site& call) {
  const auto destination = find_tracked(to.id);
  if (!destination) return;
  const auto source = find_tracked(from.id);
  const std::size_t bytes = from.extent_in_bytes(element_bytes);
  const bool same_layout = to.extent_in_bytes(element_bytes) == bytes;
  const bool whole_words = (address_of(to.data) | address_of(from.data) | bytes) % word_bytes == 0;
  if (!source || !same_layout || !whole_words || is_capturing(stream)) {
    return note_written(to, element_bytes, stream, call);
  }

  const auto shadow_of = [](const tracked& t, const std::byte* p) {
    return t.shadow + static_cast<std::size_t>(p - t.data) / word_bytes;
  };
  check(cudaMemcpyAsync(shadow_of(*destination, to.data), shadow_of(*source, from.data), bytes / word_bytes,
                        cudaMemcpyDefault, stream),
        call);
  const records_lock records;
  if (record* const entry = records.find_live(to.id))
    entry->written_ranges.clear();  // They may no longer hold.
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
  note_written({bytes_of(first), bytes, 1, 0, true, id}, 1, nullptr, {"data", {}});
}

}  // namespace cuguard::detail

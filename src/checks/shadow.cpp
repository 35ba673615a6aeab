#include "checks/shadow.hpp"

#include "checks/liveness.hpp"
#include "checks/poison.hpp"
#include "cuda/forever.hpp"
#include "memory/garbage.hpp"

#include <thread>

namespace cuguard::detail {
namespace {

/// Fewer marks that are no longer needed stay until their buffer dies.
constexpr std::size_t least_reclaimed = std::size_t{1} << 20;

bool is_reclaimed_early(const record& entry) {
  const bool can_grow = entry.info.bytes_in_use() < entry.info.bytes();
  return words_in(entry.info.bytes()) >= least_reclaimed && !can_grow;
}

}  // namespace

per_allocation<shadow_state>& shadow_states() { return forever<per_allocation<shadow_state>>(); }

std::optional<shadow> shadow::find(record_id id, bool (*wanted)(const shadow_state&)) {
  if (id == 0) return std::nullopt;
  const records_lock records;
  shadow_state* const state = shadow_states().find(records, id);
  if (state == nullptr || !wanted(*state) || records.find_live(id) == nullptr) return std::nullopt;
  ++state->users;
  return shadow(*state);
}

void shadow::leave::operator()(shadow_state* state) const noexcept {
  const records_lock records;
  --state->users;
}

void shadow::mark(std::size_t begin, std::size_t end, const work_stream* stream) const {
  // A graph would keep the marks' address beyond their life, and a pool's are not yet there for other
  // streams.
  if (stream != nullptr ? stream->captured() : entry().info.is_stream_ordered()) return finish();
  end = std::min(end, bytes());
  if (begin >= end || state(records_lock()).marked.contains(begin, end) || !home().alive()) return;

  cudaStream_t handle = stream != nullptr ? stream->handle() : nullptr;
  if (end - begin < bytes()) {
    const std::size_t n = words_in(end) - begin / word_bytes;
    check_cuda(stream != nullptr ? cudaMemsetAsync(mark_at(begin), 1, n, handle)
                                 : home().set_now(mark_at(begin), 0x01010101, n));
  }
  state(records_lock()).marked.add(begin, end);
  if (const bool all = state(records_lock()).marked.contains(0, bytes()); all) finish(handle);
}

void shadow::expose(std::size_t begin, std::size_t end) const {
  {
    const records_lock records;
    state(records).exposed = true;
  }
  mark(begin, end, nullptr);
}

void shadow::verify(std::size_t begin, std::size_t end) const {
  const records_lock records;
  state(records).transferred.add(begin, end);
  if (state(records).transferred.contains(0, bytes())) state(records).exposed = false;
}

void shadow::track_from(std::size_t offset) const {
  const std::size_t kept = words_in(offset);
  const bool was_finished = state(records_lock()).wholly_written;
  set_marks(entry(), marks_ + kept, words_in(bytes()) - kept, false);
  if (was_finished) {
    cancel_free(home(), entry().id);
    set_marks(entry(), marks_, kept, true);
    check_cuda(set_state(home(), state_word(), key_of(entry().id) - 1,
                         entry().info.is_stream_ordered() ? entry().on.get() : nullptr));
  }
  const marker_ptr end = mark_end_of_poisoning(entry());

  const records_lock records;
  shadow_state& known = state(records);
  known.poisoned = end;
  known.wholly_written = known.excused = false;
  known.tracked_again |= was_finished;
  known.launches = 0;
  if (was_finished) known.marked.add(0, offset);
  known.marked.remove_from(offset);
  known.transferred.remove_from(offset);
}

void shadow::finish(cudaStream_t stream) const {
  tell_kernels(stream);
  stop_tracking(at_next_wait);
}

void shadow::finish_searched(bool kernels_know) const {
  if (!kernels_know) tell_kernels(nullptr);
  stop_tracking(shadow_bytes(entry().info));
}

void shadow::tell_kernels(cudaStream_t stream) const {
  if (!home().alive()) return;
  check_cuda(set_state(home(), state_word(), key_of(entry().id), stream));
  // The buffer's own stream may have yet to lower the state.
  const bool may_be_lowered = entry().info.is_stream_ordered() && state(records_lock()).tracked_again;
  if (may_be_lowered && stream != entry().on.get() && !is_capturing(entry().on.get()))
    check_cuda(set_state(home(), state_word(), key_of(entry().id), entry().on.get()));
}

void shadow::stop_tracking(std::size_t weight_of_marks) const {
  const records_lock records;
  state(records).wholly_written = true;
  // A buffer that has ended may have left a free of its own there.
  if (is_reclaimed_early(entry()) && records.find_live(entry().id) != nullptr)
    free_after_a_wait(home(), entry().id, weight_of_marks,
                      [id = entry().id] { succeeded(cudaFree(take_marks(id))); });
}

void await_shadow_users(record_id id) noexcept {
  const auto is_used = [&] {
    const records_lock records;
    const shadow_state* const state = shadow_states().find(records, id);
    return state != nullptr && state->users != 0;
  };
  while (is_used()) std::this_thread::yield();
}

std::byte* take_marks(record_id id) noexcept {
  await_shadow_users(id);
  const records_lock records;
  shadow_state* const state = shadow_states().find(records, id);
  if (state == nullptr || state->marks == nullptr) return nullptr;
  if (state->wholly_written && is_reclaimed_early(*state->entry)) cancel_free(*state->entry->home, id);
  return std::exchange(state->marks, nullptr);
}

}  // namespace cuguard::detail

#include "checks/shadow.hpp"

#include "checks/liveness.hpp"
#include "cuda/forever.hpp"
#include "memory/garbage.hpp"

#include <thread>

namespace cuguard::detail {
namespace {

/// Fewer marks that are no longer needed stay until their buffer dies.
constexpr std::size_t least_reclaimed = std::size_t{1} << 20;

bool is_reclaimed_early(const record& entry) { return words_in(entry.info.bytes()) >= least_reclaimed; }

}  // namespace

per_allocation<shadow_state>& shadow_states() { return forever<per_allocation<shadow_state>>(); }

std::optional<shadow> shadow::find(record_id id, bool or_exposed) {
  if (id == 0) return std::nullopt;
  const records_lock records;
  shadow_state* const state = shadow_states().find(records, id);
  if (state == nullptr || (state->wholly_written && !(or_exposed && state->exposed)) ||
      records.find_live(id) == nullptr)
    return std::nullopt;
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

void shadow::finish(cudaStream_t stream) const {
  if (home().alive()) check_cuda(set_state(home(), state_word(), key_of(entry().id), stream));
  const records_lock records;
  state(records).wholly_written = true;
  // A buffer that has ended may have left a free of its own there.
  if (is_reclaimed_early(entry()) && records.find_live(entry().id) != nullptr)
    free_after_next_wait(home(), entry().id, [id = entry().id] { succeeded(cudaFree(take_marks(id))); });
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

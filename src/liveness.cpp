#include "liveness.hpp"

namespace cuguard::detail {
namespace {

constexpr std::size_t words_in_page = 16384;

std::uint32_t* find_page(context& home, std::size_t page) {
  const std::lock_guard lock(home.mutex);
  if (page >= home.state_pages.size()) home.state_pages.resize(page + 1);
  return home.state_pages[page];
}

}  // namespace

void attach_state(record& entry) {
  context& home = *entry.home;
  const std::size_t slot = slot_of(entry.id);
  std::uint32_t* page = find_page(home, slot / words_in_page);
  if (page == nullptr) {
    void* fresh = nullptr;
    if (!succeeded(home.allocate_zeroed(&fresh, words_in_page * sizeof *page))) return;
    const std::lock_guard lock(home.mutex);
    std::uint32_t*& kept = home.state_pages[slot / words_in_page];
    if (kept == nullptr) {
      kept = static_cast<std::uint32_t*>(fresh);
    } else {
      home.garbage.emplace_back([fresh] { succeeded(cudaFree(fresh)); });  // Another thread was faster.
    }
    page = kept;
  }
  entry.device_state = page + slot % words_in_page;
}

cudaError_t set_state(context& home, std::uint32_t* state, std::uint32_t value,
                      cudaStream_t stream) noexcept {
  if (state == nullptr) return cudaSuccess;
  return stream == nullptr ? home.copy_now(state, &value, sizeof value)
                           : cudaMemcpyAsync(state, &value, sizeof value, cudaMemcpyDefault, stream);
}

void mark_freed(record& entry, cudaStream_t stream) noexcept {
  if (entry.device_state == nullptr) return;
  insist([&] { return set_state(*entry.home, entry.device_state, key_of(entry.id) + 1, stream); });
  if (stream == nullptr) return;
  entry.gone = marker::place(*entry.home, stream);
  if (entry.gone == nullptr) succeeded(cudaStreamSynchronize(stream));
}

void expect_live(record_id id, const role& as, site at) {
  if (id == 0) return;
  std::optional<buffer_facts> ended;
  {
    const records_lock records;
    if (const record* const entry = records.find(id)) {
      const ending end = entry->facts.end;
      if (entry->facts.borrowed || end == ending::released) return;
      if (end == ending::none && !entry->home->was_reset) return;
      ended = entry->facts;
      if (end == ending::none) ended->end = ending::device_reset;
    } else if (!records.was_reused(id)) {
      return;
    }
  }
  raise(report_stale(as, ended), at);
}

}  // namespace cuguard::detail

#include "checks/liveness.hpp"

#include "checks/instance.hpp"
#include "report/messages.hpp"

#include <map>

namespace cuguard::detail {
namespace {

constexpr std::size_t words_in_page = 16384;

struct state_pages {
  std::mutex mutex;
  std::map<std::size_t, std::uint32_t*> pages;
};

/// Null if there is no memory for it, and kernels then do without.
std::uint32_t* state_word(context_state& home, record_id id) {
  auto& own = home.part<state_pages>();
  const std::lock_guard lock(own.mutex);
  std::uint32_t*& page = own.pages[slot_of(id) / words_in_page];
  if (page == nullptr)
    succeeded(home.allocate_zeroed(reinterpret_cast<void**>(&page), words_in_page * sizeof *page));
  return page != nullptr ? page + slot_of(id) % words_in_page : nullptr;
}

}  // namespace

class liveness_check final : public check {
  void allocated(const record& entry, origin& views) override {
    // A graph allocates its memory anew at each replay, so that has no one life to follow. Any device may use
    // managed memory, and not every device could reach the word.
    if (entry.info.is_on_host() || entry.made_in_capture ||
        (entry.info.is_shared_with_host() && device_count() > 1))
      return;
    views.state = state_word(*entry.home, entry.id);
    const records_lock records;
    words_.start(records, entry.id) = views.state;
  }

  void freed(record& entry, fate what) noexcept override {
    std::uint32_t* const* const found = words_.find(records_lock(), entry.id);
    if (!entry.published || found == nullptr || *found == nullptr || what == fate::still_there ||
        what == fate::lost)
      return;
    cudaStream_t stream = what == fate::freed_in_stream ? entry.on.get() : nullptr;
    const bool was_wiped = entry.holds == contents::poisoned;  // The kernel that did so also sets the state.
    if (!was_wiped) try_twice([&] { return set_state(*entry.home, *found, key_of(entry.id) + 1, stream); });
    if (stream == nullptr) return;
    entry.reusable_after = marker::place(*entry.home, stream);
    if (entry.reusable_after == nullptr) succeeded(cudaStreamSynchronize(stream));
  }

  per_allocation<std::uint32_t*> words_;
};

template check* instance_of<liveness_check>();

cudaError_t set_state(context_state& home, std::uint32_t* state, std::uint32_t value,
                      cudaStream_t stream) noexcept {
  if (state == nullptr) return cudaSuccess;
  return stream == nullptr ? home.copy_now(state, &value, sizeof value)
                           : cudaMemcpyAsync(state, &value, sizeof value, cudaMemcpyDefault, stream);
}

void expect_live(record_id id, const role& as, site at) {
  if (id == 0) return;
  std::optional<buffer_info> ended;
  {
    const records_lock records;
    if (const record* const entry = records.find(id)) {
      const ending end = entry->info.end;
      if (entry->info.borrowed || end == ending::released) return;
      if (end == ending::none && !entry->home->was_reset) return;
      ended = entry->info;
      if (end == ending::none) ended->end = ending::device_reset;
    } else if (!records.was_reused(id)) {
      return;
    }
  }
  raise(report_stale(as, ended), at);
}

}  // namespace cuguard::detail

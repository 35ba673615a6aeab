#include "checks/shadow_search.hpp"

#include "checks/shadow_jobs.hpp"

#include <algorithm>
#include <array>

namespace cuguard::detail {
namespace {

struct queued_search {
  record_id id = 0;  // 0 for a free slot.
  std::size_t bytes = 0;
  bool sets_state = false;
};

/// The last slot serves the searches that their callers wait for, one at a time.
struct searches {
  static constexpr unsigned awaited_slot = search_slots - 1;

  std::mutex mutex;
  std::array<queued_search, awaited_slot> queued;
  std::atomic<unsigned> outstanding{0};
  std::mutex awaiting;
};

verdict verdict_in(const context_state& home, unsigned slot) {
  return static_cast<verdict>(__atomic_load_n(&home.box->verdicts[slot], __ATOMIC_ACQUIRE));
}

shadow_job prepare(const shadow& memory, std::size_t begin, std::size_t end, unsigned slot) {
  const buffer_info& info = memory.entry().info;
  shadow_job job;
  job.begin = begin / word_bytes;
  job.end = words_in(end);
  job.marks = reinterpret_cast<unsigned char*>(memory.mark_at(0));
  // No view reaches the padding of rows.
  job.pitch = words_in(info.pitch);
  job.width =
      info.has_rows() && info.pitch % word_bytes == 0 ? words_in(info.cols * info.type.bytes) : job.pitch;
  job.slot = slot;
  check_cuda(cudaHostGetDevicePointer(reinterpret_cast<void**>(&job.box), memory.home().box, 0));
  __atomic_store_n(&memory.home().box->verdicts[slot], undecided, __ATOMIC_RELEASE);
  return job;
}

}  // namespace

void enqueue_search(const shadow& memory, cudaStream_t stream) {
  auto& own = memory.home().part<searches>();
  const std::lock_guard lock(own.mutex);
  auto* const free =
      std::find_if(own.queued.begin(), own.queued.end(), [](const auto& s) { return s.id == 0; });
  if (free == own.queued.end()) return;

  shadow_job job = prepare(memory, 0, memory.bytes(), static_cast<unsigned>(free - own.queued.begin()));
  // A buffer with room to spare may have grown by the time that the search ends.
  const bool sets_state = memory.bytes() == memory.entry().info.bytes();
  job.state = sets_state ? memory.state_word() : nullptr;
  job.new_state = key_of(memory.entry().id);
  if (!enqueue_shadow_job(memory.home(), job, stream)) return;
  *free = {memory.entry().id, memory.bytes(), sets_state};
  ++own.outstanding;
}

void collect_verdicts(context_state& home) {
  auto& own = home.part<searches>();
  if (own.outstanding == 0) return;
  const std::lock_guard lock(own.mutex);
  for (unsigned slot = 0; slot < own.queued.size(); ++slot) {
    const queued_search search = own.queued[slot];
    if (search.id == 0 || verdict_in(home, slot) == undecided) continue;
    const auto memory = verdict_in(home, slot) == all_marked ? shadow::tracked(search.id) : std::nullopt;
    if (memory && memory->bytes() == search.bytes) memory->finish_searched(search.sets_state);
    own.queued[slot] = {};
    --own.outstanding;
  }
}

bool is_found_written(const shadow& memory, std::size_t begin, std::size_t end) {
  context_state& home = memory.home();
  const marker_ptr poisoned = memory.state(records_lock()).poisoned;
  if (runs_on_emulator() || !home.alive() || (poisoned != nullptr && !poisoned->passed())) return false;

  const context_scope scope(home.handle);
  const std::lock_guard lock(home.part<searches>().awaiting);
  return home.has_room_for_a_kernel() &&
         enqueue_shadow_job(home, prepare(memory, begin, end, searches::awaited_slot), home.private_stream) &&
         succeeded(cudaStreamSynchronize(home.private_stream)) &&
         verdict_in(home, searches::awaited_slot) == all_marked;
}

}  // namespace cuguard::detail

#include "memory/recycling.hpp"

#include "cuda/capture.hpp"

namespace cuguard::detail {
namespace {

struct kept_blocks {
  std::mutex mutex;
  block_cache cache;

  std::optional<block> take_oldest(std::optional<std::uint64_t> stream) noexcept {
    const std::lock_guard lock(mutex);
    return cache.take_oldest(stream);
  }
};

std::uint64_t key_of(const shared_stream& stream) { return std::uint64_t{1} << 63 | stream.serial; }

/// Each green context has a legacy stream of its own.
std::uint64_t stream_key_of(const record& owner) {
  return owner.keeps_alive != nullptr ? key_of(*owner.keeps_alive) : work_stream(owner.on.get()).identity();
}

void free_blocks_of(shared_stream& ending) noexcept {
  if (is_capturing(ending.handle)) return;
  const relaxed_capture relaxed;
  while (const auto kept = ending.home.part<kept_blocks>().take_oldest(key_of(ending)))
    succeeded(cudaFreeAsync(kept->data, ending.handle));
}

}  // namespace

// The emulator finds a use of freed memory only if it is told of the free.
bool is_recycled(const record& owner, std::size_t bytes) noexcept {
  return bytes <= block_cache::largest_block && !owner.made_in_capture && !runs_on_emulator() &&
         (owner.keeps_alive != nullptr || owner.on.get() == cudaStreamLegacy);
}

bool take_recycled(const record& owner, block& wanted) {
  if (!is_recycled(owner, wanted.bytes)) return false;
  const std::uint64_t stream = stream_key_of(owner);
  auto& kept = owner.home->part<kept_blocks>();
  const std::lock_guard lock(kept.mutex);
  const std::optional<block> found = kept.cache.take(stream, wanted.bytes, wanted.holds);
  if (found) wanted = *found;
  return found.has_value();
}

cudaError_t recycle(const record& owner, const block& memory) noexcept {
  if (owner.keeps_alive != nullptr)
    owner.keeps_alive->before_end.store(free_blocks_of, std::memory_order_relaxed);
  const std::uint64_t stream = stream_key_of(owner);
  auto& kept = owner.home->part<kept_blocks>();  // The allocation has made it.
  // Only this stream's blocks can make room: another may be in a capture.
  for (;;) {
    std::unique_lock lock(kept.mutex);
    if (kept.cache.put(stream, memory)) return cudaSuccess;
    const std::optional<block> oldest = kept.cache.take_oldest(stream);
    lock.unlock();
    const relaxed_capture relaxed;
    if (!oldest) return cudaFreeAsync(memory.data, owner.on.get());
    if (const cudaError_t status = cudaFreeAsync(oldest->data, owner.on.get())) return status;
  }
}

void stop_recycling(context_state& home) {
  std::vector<std::byte*> taken;
  taken.reserve(block_cache::most_blocks);
  while (taken.size() < block_cache::most_blocks) {
    const auto kept = home.part<kept_blocks>().take_oldest(std::nullopt);
    if (!kept) break;
    taken.push_back(kept->data);
  }
  if (taken.empty()) return;
  const waiting_scope waiting;
  check_cuda(wait_sparing_captures());
  for (std::byte* const data : taken) check_cuda(cudaFree(data));
}

}  // namespace cuguard::detail

#include "memory/pinned.hpp"

#include "cuda/forever.hpp"

#include <map>
#include <mutex>

namespace cuguard::detail {
namespace {

struct pinned_table {
  using holds = std::map<unsigned long long, marker_ptr>;  // The last on each stream.
  struct buffer {
    std::size_t bytes;
    holds held;
  };

  std::mutex mutex;
  std::map<const std::byte*, buffer, std::greater<>> buffers;

  buffer* around(const std::byte* address) {
    const auto found = buffers.lower_bound(address);
    return found != buffers.end() && address < found->first + found->second.bytes ? &found->second : nullptr;
  }

  holds holds_around(const std::byte* address) {
    const std::lock_guard lock(mutex);
    const buffer* const found = around(address);
    return found != nullptr ? found->held : holds();
  }
};

}  // namespace

void add_pinned(const std::byte* data, std::size_t bytes) {
  auto& table = forever<pinned_table>();
  const std::lock_guard lock(table.mutex);
  table.buffers[data] = {bytes, {}};
}

void remove_pinned(const std::byte* data) noexcept {
  auto& table = forever<pinned_table>();
  const std::lock_guard lock(table.mutex);
  table.buffers.erase(data);
}

bool is_in_host_buffer(const std::byte* address) {
  auto& table = forever<pinned_table>();
  const std::lock_guard lock(table.mutex);
  return table.around(address) != nullptr;
}

void hold_pinned(const std::byte* address, unsigned long long stream, marker_ptr end) {
  auto& table = forever<pinned_table>();
  std::unique_lock lock(table.mutex);
  auto* buffer = table.around(address);
  if (buffer == nullptr) return;
  const bool new_stream = buffer->held.insert_or_assign(stream, std::move(end)).second;

  // A program that makes a stream for each transfer would otherwise add holds without end.
  constexpr std::size_t prune_every = 64;
  if (!new_stream || buffer->held.size() % prune_every != 0) return;
  lock.unlock();
  for (const auto& [id, hold] : table.holds_around(address)) {
    if (!hold->passed()) continue;
    const std::lock_guard again(table.mutex);
    const auto current = buffer->held.find(id);
    if (current != buffer->held.end() && current->second == hold) buffer->held.erase(current);
  }
}

cudaError_t wait_for_pinned(const std::byte* data) noexcept {
  cudaError_t result = cudaSuccess;
  // One at a time, since a destructor cannot count on memory for a list of them.
  auto& table = forever<pinned_table>();
  for (unsigned long long stream = 0;; ++stream) {
    std::unique_lock lock(table.mutex);
    const auto* const buffer = table.around(data);
    if (buffer == nullptr) return result;
    const auto next = buffer->held.lower_bound(stream);
    if (next == buffer->held.end()) return result;
    stream = next->first;
    const marker_ptr hold = next->second;
    lock.unlock();
    if (const cudaError_t status = hold->wait(); status != cudaSuccess) result = status;
  }
}

}  // namespace cuguard::detail

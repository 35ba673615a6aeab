#include "memory/pinned.hpp"

#include "cuda/capture.hpp"
#include "cuda/forever.hpp"

#include <map>
#include <mutex>
#include <set>

namespace cuguard::detail {
namespace {

struct pinned_table {
  struct buffer {
    std::size_t bytes;
    std::set<const context_state*> users;  // Null stands for any.
  };

  std::mutex mutex;
  std::map<const std::byte*, buffer, std::greater<>> buffers;

  buffer* around(const std::byte* address) {
    const auto found = buffers.lower_bound(address);
    return found != buffers.end() && address < found->first + found->second.bytes ? &found->second : nullptr;
  }

  bool is_used_in(const context_state& home, const std::byte* address) {
    const std::lock_guard lock(mutex);
    const buffer* const found = around(address);
    return found != nullptr && found->users.count(&home) + found->users.count(nullptr) != 0;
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

void hold_if_pinned(const std::byte* address, const stream_ref& on) {
  const context_state* const home = shared_stream::home_of(on);
  if (home == nullptr && device_count() > 1) current_state();  // Only a device with a state is waited for.
  auto& table = forever<pinned_table>();
  const std::lock_guard lock(table.mutex);
  if (auto* const buffer = table.around(address)) buffer->users.insert(home);
}

cudaError_t wait_for_pinned(const std::byte* data) noexcept {
  cudaError_t result = cudaSuccess;
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    if (!forever<pinned_table>().is_used_in(*c, data) || !c->alive()) continue;
    const context_scope scope(c->handle);
    const waiting_scope waiting;
    if (const cudaError_t status = wait_sparing_captures(); status != cudaSuccess) result = status;
  }
  return result;
}

}  // namespace cuguard::detail

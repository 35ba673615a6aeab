#include "memory/first_temporaries.hpp"

#include "cuda/capture.hpp"
#include "memory/pool.hpp"

#include <numeric>

namespace cuguard::detail {
namespace {

constexpr std::size_t most_temporaries = 16;
/// Together they hold at most one part in this many of the device's memory.
constexpr std::size_t share_of_device = 64;

struct first_temporaries {
  struct entry {
    block memory;
    unsigned long long stream;
    bool in_use;
  };

  std::mutex mutex;
  std::vector<entry> entries;  // Smallest first.

  std::size_t bytes() const {
    return std::accumulate(entries.begin(), entries.end(), std::size_t{0},
                           [](std::size_t sum, const entry& e) { return sum + e.memory.bytes; });
  }

  bool has_room_for(std::size_t more, int device) const {
    std::size_t total = 0;
    return entries.size() < most_temporaries && driver::get_total_memory(&total, device) == cudaSuccess &&
           bytes() + more <= total / share_of_device;
  }
};

}  // namespace

bool take_first_temporary(const record& owner, block& wanted) {
  if (owner.made_in_capture || runs_on_emulator()) return false;
  const unsigned long long stream = work_stream(owner.on.get()).identity();
  const bool pool_is_ready = has_pool(*owner.home);
  auto& own = owner.home->part<first_temporaries>();
  const std::lock_guard lock(own.mutex);
  const auto large_enough = std::find_if(own.entries.begin(), own.entries.end(),
                                         [&](const auto& e) { return e.memory.bytes >= wanted.bytes; });
  const auto idle = std::find_if(large_enough, own.entries.end(),
                                 [&](const auto& e) { return !e.in_use && e.stream == stream; });
  if (idle != own.entries.end()) {
    idle->in_use = true;
    wanted.data = idle->memory.data;
    return true;
  }
  if (pool_is_ready || !own.has_room_for(wanted.bytes, owner.home->device)) return false;

  const auto fresh = own.entries.insert(large_enough, {{nullptr, wanted.bytes}, stream, true});
  if (!succeeded(cudaMalloc(reinterpret_cast<void**>(&fresh->memory.data), wanted.bytes))) {
    own.entries.erase(fresh);
    return false;
  }
  wanted.data = fresh->memory.data;
  return true;
}

bool give_back_first_temporary(context_state& home, const std::byte* data) noexcept {
  if (runs_on_emulator()) return false;
  auto& own = home.part<first_temporaries>();
  const std::lock_guard lock(own.mutex);
  const auto found = std::find_if(own.entries.begin(), own.entries.end(),
                                  [&](const auto& e) { return e.memory.data == data; });
  if (found != own.entries.end()) found->in_use = false;
  return found != own.entries.end();
}

std::size_t bytes_in_first_temporaries(context_state& home) {
  auto& own = home.part<first_temporaries>();
  const std::lock_guard lock(own.mutex);
  return own.bytes();
}

void free_first_temporaries(context_state& home) {
  auto& own = home.part<first_temporaries>();
  std::unique_lock lock(own.mutex);
  std::vector<first_temporaries::entry> in_use, idle;
  for (const auto& each : own.entries) (each.in_use ? in_use : idle).push_back(each);
  own.entries = std::move(in_use);
  lock.unlock();
  const waiting_scope waiting;
  for (const auto& each : idle) check_cuda(cudaFree(each.memory.data));
}

}  // namespace cuguard::detail

#include "memory/garbage.hpp"

#include "cuda/marker.hpp"

#include <map>
#include <mutex>
#include <numeric>

namespace cuguard::detail {
namespace {

struct garbage {
  struct item {
    std::size_t bytes;
    std::function<void()> free;
  };
  using list = std::map<record_id, item>;

  std::mutex mutex;
  list frees;

  std::size_t bytes() const {
    return std::accumulate(frees.begin(), frees.end(), std::size_t{0},
                           [](std::size_t sum, const auto& each) { return sum + each.second.bytes; });
  }
};

}  // namespace

void free_after_a_wait(context_state& home, record_id id, std::size_t bytes, std::function<void()> free) {
  auto& own = home.part<garbage>();
  const std::lock_guard lock(own.mutex);
  own.frees[id] = {bytes, std::move(free)};
}

void cancel_free(context_state& home, record_id id) {
  auto& own = home.part<garbage>();
  const std::lock_guard lock(own.mutex);
  own.frees.erase(id);
}

cudaError_t synchronize_and_free_garbage() {
  context_state* const home = find_current_state();
  if (home == nullptr) return cudaDeviceSynchronize();

  // Taken first, since what other threads add during the wait may still be in use after it.
  auto& own = home->part<garbage>();
  std::unique_lock lock(own.mutex);
  garbage::list due;
  if (own.bytes() >= least_worth_freeing) due.swap(own.frees);
  lock.unlock();
  const cudaError_t status = marker::synchronize_device(*home);
  if (status != cudaSuccess) {
    lock.lock();
    own.frees.merge(due);
  } else if (!due.empty() && home->alive()) {
    for (const auto& [id, each] : due) each.free();
  }
  return status;
}

}  // namespace cuguard::detail

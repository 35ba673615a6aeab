#include "memory/garbage.hpp"

#include <map>
#include <mutex>

namespace cuguard::detail {
namespace {

struct garbage {
  using list = std::map<record_id, std::function<void()>>;

  std::mutex mutex;
  list frees;
};

}  // namespace

void free_after_next_wait(context_state& home, record_id id, std::function<void()> free) {
  auto& own = home.part<garbage>();
  const std::lock_guard lock(own.mutex);
  own.frees[id] = std::move(free);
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
  due.swap(own.frees);
  lock.unlock();
  const cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    lock.lock();
    own.frees.merge(due);
  } else if (!due.empty() && home->alive()) {
    for (const auto& [id, free] : due) free();
  }
  return status;
}

}  // namespace cuguard::detail

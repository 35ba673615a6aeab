#include "memory/resources.hpp"

#include "cuda/forever.hpp"

#include <map>

namespace cuguard::detail {
namespace {

struct default_resources {
  std::mutex mutex;
  std::map<int, memory_resource*> of_device;
};

std::atomic<bool> any_default_was_set{false};  // Spares most programs the lock.
thread_local int nested_allocations = 0;

}  // namespace

memory_resource* exchange_default_resource(int device, memory_resource* resource) {
  auto& defaults = forever<default_resources>();
  const std::lock_guard lock(defaults.mutex);
  any_default_was_set = true;
  return std::exchange(defaults.of_device[device], resource);
}

memory_resource* default_resource(int device) {
  if (!any_default_was_set || nested_allocations != 0) return nullptr;
  auto& defaults = forever<default_resources>();
  const std::lock_guard lock(defaults.mutex);
  return defaults.of_device[device];
}

void allocate_from_resource(record& entry) {
  struct nesting {
    nesting() { ++nested_allocations; }
    ~nesting() { --nested_allocations; }
  } const within;
  entry.info.data = static_cast<std::byte*>(entry.resource->allocate(entry.info.bytes(), entry.on.get()));
}

}  // namespace cuguard::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>

#include "runtime/status.hpp"

namespace cuguard::detail::emulator {

/// The objects behind one kind of handle. No handle is given out twice, so a dead one is always refused.
template <class Handle, class Object>
class handle_table {
 public:
  Handle add(std::shared_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(last_ += alignof(std::max_align_t));
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> at(Handle handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), cudaErrorInvalidResourceHandle);
    return found->second;
  }

  void remove(Handle handle) { require(objects_.erase(handle) != 0, cudaErrorInvalidResourceHandle); }

  void remove_all_of(int device) {
    for (auto entry = objects_.begin(); entry != objects_.end();) {
      entry = entry->second->device == device ? objects_.erase(entry) : std::next(entry);
    }
  }

 private:
  std::uintptr_t last_ = 0x1000;  // Clear of the special stream handles.
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace cuguard::detail::emulator

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>

#include "runtime/status.hpp"

namespace cuguard::detail::emulator {

/// The objects behind one kind of handle. No handle is given out twice, so a dead one is always refused.
template <class Handle, class Object, cudaError_t Refusal = cudaErrorInvalidResourceHandle>
class handle_table {
 public:
  Handle add(std::shared_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(last_ += alignof(std::max_align_t));
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  /// Null for a dead handle.
  std::shared_ptr<Object> find(Handle handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  std::shared_ptr<Object> at(Handle handle) const {
    auto found = find(handle);
    require(found != nullptr, Refusal);
    return found;
  }

  void remove(Handle handle) { require(objects_.erase(handle) != 0, Refusal); }
  void remove_if_live(Handle handle) noexcept { objects_.erase(handle); }

  std::size_t size() const noexcept { return objects_.size(); }
  auto begin() const noexcept { return objects_.begin(); }
  auto end() const noexcept { return objects_.end(); }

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

#pragma once

#include <cuguard/emulator/thread.hpp>
#include <vector>

#include "runtime/memory.hpp"

namespace cuguard::detail::emulator {

/// A kernel's arguments, in which each pointer to pageable memory is moved to where every access faults.
///
/// All move by the same distance, so their order, differences and alignment stay, and one that is not
/// followed does no harm.
class device_arguments {
 public:
  device_arguments(const memory_table& memory, const kernel_signature& signature, void* const* arguments);
  device_arguments(const device_arguments&) = delete;
  device_arguments& operator=(const device_arguments&) = delete;

  /// Valid while this object and the original arguments live.
  void* const* get() const noexcept { return arguments_.data(); }

 private:
  std::vector<void*> arguments_;
  std::vector<std::uintptr_t> moved_;
};

}  // namespace cuguard::detail::emulator

// Which kind of memory a pointer points to.
#pragma once

#include <cuguard/emulator/missing_routine.hpp>
#include <cuguard/emulator/thread.hpp>

namespace cuguard::detail::emulator {

/// Whether `address` is on the stack of the calling thread of a kernel.
bool is_local_memory(const void* address) noexcept;

}  // namespace cuguard::detail::emulator

inline unsigned __isShared(const void* address) noexcept {
  return cuguard::detail::emulator::is_shared_memory(address);
}

inline unsigned __isLocal(const void* address) noexcept {
  return cuguard::detail::emulator::is_local_memory(address);
}

/// A `__constant__` variable is a `__device__` one here, and so counts as global.
inline unsigned __isGlobal(const void* address) noexcept {
  return !__isShared(address) && !__isLocal(address);
}

[[noreturn]] inline unsigned __isConstant(const void*) noexcept {
  cuguard::detail::emulator::stop_at_missing_routine("address spaces", "__isConstant");
}

[[noreturn]] inline unsigned __isGridConstant(const void*) noexcept {
  cuguard::detail::emulator::stop_at_missing_routine("address spaces", "__isGridConstant");
}

// Loads, stores and calls, as `-fsanitize=thread` announces them, and the C functions that a kernel may call.
#include <cuguard/emulator/named_arrays.hpp>
#include <cuguard/emulator/trap.hpp>

#include "checks/hooks.hpp"
#include "device/host_loads.hpp"
#include "device/settings.hpp"
#include "device/volatiles.hpp"

namespace cuguard::detail::emulator {
namespace {

void* allocate(void* (*from)(std::size_t), std::size_t bytes) {
  const bool is_watched = running_watch() != nullptr;
  const unobserved own_work;
  void* const address = from(bytes);
  if (address && is_watched) note_device_heap(reinterpret_cast<std::uintptr_t>(address), bytes);
  return address;
}

// This goes on while the checks are off for a run, so that kernels give the same results.
template <unsigned Traits>
[[gnu::always_inline]] inline void let_others_run([[maybe_unused]] const void* address,
                                                  [[maybe_unused]] const void* from) noexcept {
  if constexpr (Traits == trait::is_volatile) {
    in_kernel() ? before_volatile_load(address, from) : note_host_load(address);
  } else if constexpr (Traits == (trait::is_volatile | trait::store)) {
    if (in_kernel()) before_volatile_store(address, from);
  }
}

}  // namespace

#define CUGUARD_HOOK(name, traits, bytes)                         \
  void cuguard_hook_##name##bytes(const void* address) noexcept { \
    let_others_run<traits>(address, CUGUARD_CALLER);              \
    note_access<traits, bytes>(address, CUGUARD_CALLER);          \
  }
#define CUGUARD_HOOKS(bytes)                             \
  CUGUARD_HOOK(read, 0, bytes)                           \
  CUGUARD_HOOK(write, trait::store, bytes)               \
  CUGUARD_HOOK(volatile_read, trait::is_volatile, bytes) \
  CUGUARD_HOOK(volatile_write, trait::store | trait::is_volatile, bytes)

extern "C" {

CUGUARD_HOOKS(1)
CUGUARD_HOOKS(2)
CUGUARD_HOOKS(4)
CUGUARD_HOOKS(8)
CUGUARD_HOOKS(16)

void cuguard_hook_read_range(const void* address, std::size_t bytes) noexcept {
  note_access<0>(address, CUGUARD_CALLER, bytes);
}
void cuguard_hook_write_range(const void* address, std::size_t bytes) noexcept {
  note_access<trait::store>(address, CUGUARD_CALLER, bytes);
}
void cuguard_hook_vptr_read(void* const* address) noexcept {
  note_access<0, sizeof(void*)>(address, CUGUARD_CALLER);
}
void cuguard_hook_vptr_update(void* const* address, const void*) noexcept {
  note_access<trait::store, sizeof(void*)>(address, CUGUARD_CALLER);
}

void cuguard_hook_init() noexcept { note_watched_code(); }
void cuguard_hook_ignore_thread_begin() noexcept {}
void cuguard_hook_ignore_thread_end() noexcept {}

void cuguard_hook_func_entry(const void* from) noexcept { tell_watch(&launch_watch::enter_function, from); }

void cuguard_hook_func_exit() noexcept {
  if (launch_watch* const watch = running_watch()) watch->leave_function();
}

void* cuguard_hook_memmove(void* to, const void* from, std::size_t bytes) noexcept {
  note_access<0>(from, CUGUARD_CALLER, bytes);
  note_access<trait::store>(to, CUGUARD_CALLER, bytes);
  return std::memmove(to, from, bytes);
}

[[gnu::alias("cuguard_hook_memmove")]] void* cuguard_hook_memcpy(void* to, const void* from,
                                                                 std::size_t bytes) noexcept;

void* cuguard_hook_memset(void* to, int value, std::size_t bytes) noexcept {
  note_access<trait::store>(to, CUGUARD_CALLER, bytes);
  return std::memset(to, value, bytes);
}

void* cuguard_hook_malloc(std::size_t bytes) noexcept { return allocate(std::malloc, bytes); }
void* cuguard_hook_new(std::size_t bytes) { return allocate(::operator new, bytes); }
void* cuguard_hook_new_array(std::size_t bytes) { return allocate(::operator new[], bytes); }

}  // extern "C"

#undef CUGUARD_HOOKS
#undef CUGUARD_HOOK

void note_fence(fence_scope scope) noexcept { tell_watch(&launch_watch::fence, scope); }

void note_coherent_load(const void* address, std::size_t bytes) noexcept {
  let_others_run<trait::is_volatile>(address, CUGUARD_CALLER);
  note_access<trait::is_volatile>(address, CUGUARD_CALLER, bytes);
}

void note_failing_thread() noexcept {
  if (launch_watch* const watch = running_watch()) watch->note_failing_thread();
}

void allow_host_memory() noexcept { tell_watch(&launch_watch::allow_host_memory); }

void report_stray_element(const char* name, std::ptrdiff_t element, std::size_t elements) noexcept {
  tell_watch(&launch_watch::stray_element, name, element, elements, CUGUARD_CALLER);
}

void report_stray_axis(const char* name, std::ptrdiff_t index, std::size_t extent) noexcept {
  tell_watch(&launch_watch::stray_axis, name, index, extent, CUGUARD_CALLER);
}

void reject_misaligned(const void* address, std::size_t alignment) noexcept {
  tell_watch(&launch_watch::misaligned, reinterpret_cast<std::uintptr_t>(address), alignment, CUGUARD_CALLER);
  abort_kernel(cudaErrorMisalignedAddress);
}

}  // namespace cuguard::detail::emulator

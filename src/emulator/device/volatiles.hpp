// Code that uses `volatile` counts on other threads running beside it: on the lanes of its warp keeping step,
// or on a flag being set while it spins. The rewriter sees to the forms that it can recognise. The access
// hooks call these before each volatile access of a kernel, and so cover the rest.
#pragma once

namespace cuguard::detail::emulator {

// `from` is the return address of the hook.

void before_volatile_load(const void* address, const void* from) noexcept;
void before_volatile_store(const void* address, const void* from) noexcept;

}  // namespace cuguard::detail::emulator

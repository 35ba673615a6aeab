// Whether this file's accesses are checked, and what the other headers tell those checks.
//
// The compiler calls a hook before each load and store of a watched file. The rewriter asks it to when it
// finds one of the markers below.
#pragma once

#include <cstddef>

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define CUGUARD_SANITIZED
#endif
#endif

#if !defined(CUGUARD_REWRITING) || (defined(CUGUARD_EMULATOR_CHECKS) && !CUGUARD_EMULATOR_CHECKS) || \
    defined(CUGUARD_SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CUGUARD_WATCHED 0
#define CUGUARD_UNSEEN
#define CUGUARD_CONST_IF_WATCHED
#else
#define CUGUARD_WATCHED 1
/// For a function whose own loads and stores are none of the user's.
#define CUGUARD_UNSEEN __attribute__((no_sanitize("thread")))
/// The compiler calls no hook for reading a constant.
#define CUGUARD_CONST_IF_WATCHED const
// clang-format off
#ifdef __clang__
__cuguard_watched_by_clang__
#else
__cuguard_watched_by_gcc__
#endif
// clang-format on
#endif

namespace cuguard::detail::emulator {

static constexpr bool is_watched_file = CUGUARD_WATCHED != 0;

enum class fence_scope { block, device };

// These do nothing outside a kernel that is being checked.

void note_fence(fence_scope scope) noexcept;
/// A load that counts as a volatile one.
void note_coherent_load(const void* address, std::size_t bytes) noexcept;
/// The caller has found a mistake of its own, and is about to end the thread. Nothing more of it is checked.
void note_failing_thread() noexcept;
/// The running kernel stands in for host code, and may use any memory.
void allow_host_memory() noexcept;

}  // namespace cuguard::detail::emulator

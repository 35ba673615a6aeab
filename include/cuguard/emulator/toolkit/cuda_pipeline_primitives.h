// Stands in for the toolkit's header, which only nvcc can compile. Each copy is made at once, so there is
// never one to wait for. Another thread still needs a barrier before it reads the copy.
#pragma once

#include <cuguard/emulator/prelude.hpp>
#include <initializer_list>

/// Copies `bytes`, which are 4, 8 or 16 and the alignment of both sides. The last `zeros` are not read, but
/// set to 0.
inline void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes,
                                    size_t zeros = 0) noexcept {
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes) __trap();
  for (const void* side : {static_cast<const void*>(shared), global}) {
    if (reinterpret_cast<std::uintptr_t>(side) % bytes != 0)
      cuguard::detail::emulator::reject_misaligned(side, bytes);
  }
  if (zeros != bytes) memcpy(shared, global, bytes - zeros);
  if (zeros != 0) memset(static_cast<char*>(shared) + (bytes - zeros), 0, zeros);
}

inline void __pipeline_commit() noexcept {}
inline void __pipeline_wait_prior(size_t) noexcept {}

// Copies and sets. They wait only where the runtime's documentation promises that they do.
#pragma once

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {

enum class form { blocking, async };

struct rows {
  std::byte* first;
  std::size_t pitch;

  rows(const void* address, std::size_t row_pitch)
      : first(static_cast<std::byte*>(const_cast<void*>(address))), pitch(row_pitch) {}
  std::byte* operator[](std::size_t row) const { return first + row * pitch; }
};

struct extent {
  std::size_t width;
  std::size_t height;

  bool is_empty() const { return width == 0 || height == 0; }

  std::size_t bytes_spanned(const rows& place) const {
    std::size_t bytes = 0;
    require(!__builtin_mul_overflow(place.pitch, height - 1, &bytes) &&
            !__builtin_add_overflow(bytes, width, &bytes));
    return bytes;
  }
};

void copy(machine& m, rows to, rows from, extent size, cudaMemcpyKind kind, cudaStream_t handle, form call);
/// Unlike `copy`, this reaches a pool that has granted the other device no access.
void copy_between_devices(machine& m, rows to, rows from, extent size, cudaStream_t handle, form call);
/// Repeats the lowest `value_bytes` of `value`.
void set(machine& m, rows to, int value, extent size, cudaStream_t handle, form call,
         std::size_t value_bytes = 1);

inline void copy(machine& m, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                 cudaStream_t handle, form call) {
  copy(m, {to, bytes}, {from, bytes}, {bytes, 1}, kind, handle, call);
}

}  // namespace cuguard::detail::emulator

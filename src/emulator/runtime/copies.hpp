// Copies and sets. They wait only where the runtime's documentation promises that they do.
#pragma once

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {

enum class form { blocking, async };

/// Rows of bytes, in slices if there are three dimensions.
struct rows {
  std::byte* first;
  std::size_t pitch;
  std::size_t slice_pitch;

  rows(const void* address, std::size_t row_pitch, std::size_t pitch_of_slices = 0)
      : first(static_cast<std::byte*>(const_cast<void*>(address))),
        pitch(row_pitch),
        slice_pitch(pitch_of_slices) {}
  std::byte* operator[](std::size_t row) const { return first + row * pitch; }
  rows slice(std::size_t index) const { return {first + index * slice_pitch, pitch}; }
};

struct extent {
  std::size_t width;
  std::size_t height;
  std::size_t depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
  /// From the first byte to the last. Fails the call if that overflows.
  std::size_t bytes_spanned(const rows& place) const;
};

inline extent extent_of(const cudaExtent& size) { return {size.width, size.height, size.depth}; }

/// The box of that size at a position in pitched memory. Fails the call if it leaves its rows or its slices.
rows box_in(const cudaPitchedPtr& whole, const cudaPos& position, const cudaExtent& size);

void copy(machine& m, rows to, rows from, extent size, cudaMemcpyKind kind, cudaStream_t handle, form call);
void copy(machine& m, const cudaMemcpy3DParms& parameters, cudaStream_t handle, form call);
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

// Copies and sets. They wait only where the runtime's documentation promises that they do.
#include <cstring>

#include "runtime/machine.hpp"

namespace cuguard::detail::emulator {
namespace {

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

enum class space { pageable, pinned, managed, device };

space space_of(machine& m, const rows& place, extent size) {
  const allocation* const home = m.memory.find_range(place.first, size.bytes_spanned(place));
  if (!home) return space::pageable;
  if (home->is_host()) return space::pinned;
  return home->kind == memory_kind::managed ? space::managed : space::device;
}

bool is_host(space where) { return where == space::pageable || where == space::pinned; }

void copy_rows(const rows& to, const rows& from, extent size) {
  for (std::size_t row = 0; row < size.height; ++row) std::memmove(to[row], from[row], size.width);
}

// `staged` owns the source, if that is a copy.
operation copy_operation(arena& memory, rows to, rows from, extent size,
                         std::shared_ptr<std::byte[]> staged = {}) {
  const std::size_t staged_bytes = staged ? size.width * size.height : 0;
  return {[=, &memory, owner = std::move(staged)] {
            memory.open(to.first, size.bytes_spanned(to));
            memory.open(from.first, size.bytes_spanned(from));
            copy_rows(to, from, size);
            return cudaSuccess;
          },
          {},
          staged_bytes};
}

operation staged_copy_operation(arena& memory, rows to, rows from, extent size) {
  std::shared_ptr<std::byte[]> bytes(new std::byte[size.width * size.height]);
  const rows staging(bytes.get(), size.width);
  copy_rows(staging, from, size);
  return copy_operation(memory, to, staging, size, std::move(bytes));
}

cudaError_t copy(rows to, rows from, extent size, cudaMemcpyKind kind, cudaStream_t handle, form call) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(handle);
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    if (size.is_empty()) return;
    require(size.width <= to.pitch && size.width <= from.pitch, cudaErrorInvalidPitchValue);
    const space destination = space_of(m, to, size);
    const space source = space_of(m, from, size);
    require(destination != space::pageable ||
            (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
    require(source != space::pageable ||
            (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));

    const bool may_return_early =
        call == form::async
            ? destination != space::pageable && !(is_host(destination) && is_host(source))
            : destination == space::device && (source == space::device || source == space::pageable);
    arena& memory = m.memory.device_memory();
    if (may_return_early && source == space::pageable) {
      if (call == form::blocking) m.work.wait(m.work.work_of(*target));
      m.work.submit(*target, staged_copy_operation(memory, to, from, size));
    } else {
      m.work.submit(*target, copy_operation(memory, to, from, size));
      if (!may_return_early) m.work.wait({target->end()});
    }
  });
}

cudaError_t set(rows to, int value, extent size, cudaStream_t handle, form call) {
  return runtime_call([&](machine& m) {
    const auto target = m.find_stream(handle);
    if (size.is_empty()) return;
    const space destination = space_of(m, to, size);
    require(size.width <= to.pitch && destination != space::pageable);
    m.work.submit(*target, {[=, &memory = m.memory.device_memory()] {
      memory.open(to.first, size.bytes_spanned(to));
      for (std::size_t row = 0; row < size.height; ++row) std::memset(to[row], value, size.width);
      return cudaSuccess;
    }});
    if (call == form::blocking && destination == space::pinned) m.work.wait({target->end()});
  });
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return cudaMemcpy2D(dst, count, src, count, count, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy({dst, dpitch}, {src, spitch}, {width, height}, kind, cudaStreamLegacy, form::blocking);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({dst, dpitch}, {src, spitch}, {width, height}, kind, stream, form::async);
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice, size_t count,
                                cudaStream_t stream) {
  const cudaError_t status = runtime_call([&](machine& m) {
    m.device(dstDevice);
    m.device(srcDevice);
  });
  return status != cudaSuccess ? status : cudaMemcpyAsync(dst, src, count, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return cudaMemset2D(devPtr, count, value, count, 1);
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return cudaMemset2DAsync(devPtr, count, value, count, 1, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return set({devPtr, pitch}, value, {width, height}, cudaStreamLegacy, form::blocking);
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return set({devPtr, pitch}, value, {width, height}, stream, form::async);
}

// The blocking forms, as a file with a per-thread default stream calls them.
extern "C" {

cudaError_t cudaMemcpy2D_ptds(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                              size_t height, cudaMemcpyKind kind) {
  return copy({dst, dpitch}, {src, spitch}, {width, height}, kind, cudaStreamPerThread, form::blocking);
}

cudaError_t cudaMemcpy_ptds(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return cudaMemcpy2D_ptds(dst, count, src, count, count, 1, kind);
}

cudaError_t cudaMemset2D_ptds(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return set({devPtr, pitch}, value, {width, height}, cudaStreamPerThread, form::blocking);
}

cudaError_t cudaMemset_ptds(void* devPtr, int value, size_t count) {
  return cudaMemset2D_ptds(devPtr, count, value, count, 1);
}

}  // extern "C"

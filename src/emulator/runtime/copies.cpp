#include "runtime/copies.hpp"

#include <algorithm>
#include <cstring>

#include "checks/transfers.hpp"

namespace cuguard::detail::emulator {
namespace {

// `base + count * step`.
std::size_t offset_after(std::size_t base, std::size_t count, std::size_t step) {
  std::size_t offset = 0;
  require(!__builtin_mul_overflow(count, step, &offset) && !__builtin_add_overflow(offset, base, &offset));
  return offset;
}

enum class space { pageable, pinned, managed, device };

space space_of(machine& m, const rows& place, extent size) {
  const std::size_t bytes = size.bytes_spanned(place);
  const allocation* home = nullptr;
  try {
    home = m.memory.find_range(place.first, bytes);
  } catch (const failure&) {
    explain_range(place.first, bytes);
    throw;
  }
  if (!home) return space::pageable;
  if (home->is_host()) return space::pinned;
  return home->is_managed() ? space::managed : space::device;
}

void require_not_pageable(space where, const char* side, const rows& place) {
  if (where == space::pageable) explain_host_pointer(side, place.first);
  require(where != space::pageable);
}

bool is_host(space where) { return where == space::pageable || where == space::pinned; }

void copy_rows(const rows& to, const rows& from, extent size) {
  for (std::size_t z = 0; z < size.depth; ++z) {
    for (std::size_t row = 0; row < size.height; ++row)
      std::memmove(to.slice(z)[row], from.slice(z)[row], size.width);
  }
}

void fill_rows(const rows& to, int value, std::size_t value_bytes, extent size) {
  for (std::size_t row = 0; row < size.height; ++row) {
    std::memcpy(to[row], &value, value_bytes);
    for (std::size_t done = value_bytes; done < size.width; done *= 2)
      std::memcpy(to[row] + done, to[row], std::min(done, size.width - done));
  }
}

cudaMemcpy3DParms as_node_parameters(const rows& to, const rows& from, extent size, cudaMemcpyKind kind) {
  const auto pitched = [&](const rows& place) -> cudaPitchedPtr {
    return {place.first, place.pitch, size.width, std::max(size.height, place.slice_pitch / place.pitch)};
  };
  return {nullptr, {}, pitched(from), nullptr, {}, pitched(to), {size.width, size.height, size.depth}, kind};
}

copied_rows as_copied(const rows& place, extent size) {
  return {reinterpret_cast<std::uintptr_t>(place.first), place.pitch, size.width, size.height};
}

// `staged` owns the source, if that is a copy.
operation copy_operation(arena& memory, rows to, rows from, extent size, bool to_host,
                         std::shared_ptr<std::byte[]> staged = {}) {
  operation result;
  result.staged_bytes = staged ? size.width * size.height * size.depth : 0;
  result.origin = origin_of_work("a copy");
  result.work = [=, &memory, origin = result.origin, owner = std::move(staged)] {
    memory.open(to.first, size.bytes_spanned(to));
    memory.open(from.first, size.bytes_spanned(from));
    copy_rows(to, from, size);
    for (std::size_t z = 0; origin && z < size.depth; ++z)
      note_copy(*origin, as_copied(to.slice(z), size), as_copied(from.slice(z), size), to_host);
    return cudaSuccess;
  };
  return result;
}

operation staged_copy_operation(arena& memory, rows to, rows from, extent size) {
  std::shared_ptr<std::byte[]> bytes(new std::byte[size.width * size.height * size.depth]);
  const rows staging(bytes.get(), size.width, size.width * size.height);
  copy_rows(staging, from, size);
  return copy_operation(memory, to, staging, size, false, std::move(bytes));
}

std::shared_ptr<stream> stream_for(machine& m, cudaStream_t handle, form call) {
  return call == form::async ? m.use_stream(handle) : m.use_uncaptured_stream(handle);
}

// Whether one side is in a pool that the other side's device has no access to.
bool crosses_closed_pool(const allocation* a, const allocation* b) {
  const auto shuts_out = [](const allocation& home, const allocation& other) {
    return home.pool && !other.is_host() && !other.is_managed() && other.device != home.device &&
           home.pool->guests.count(other.device) == 0;
  };
  return a && b && (shuts_out(*a, *b) || shuts_out(*b, *a));
}

void copy_anywhere(machine& m, rows to, rows from, extent size, cudaMemcpyKind kind, cudaStream_t handle,
                   form call) {
  const auto target = stream_for(m, handle, call);
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (size.is_empty()) return;
  require(size.width <= to.pitch && size.width <= from.pitch, cudaErrorInvalidPitchValue);
  const space destination = space_of(m, to, size);
  const space source = space_of(m, from, size);
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice)
    require_not_pageable(destination, "destination", to);
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)
    require_not_pageable(source, "source", from);

  const bool may_return_early =
      call == form::async
          ? destination != space::pageable && !(is_host(destination) && is_host(source))
          : destination == space::device && (source == space::device || source == space::pageable);
  arena& memory = m.memory.device_memory();
  if (target->capturing) {
    // A graph reads its source anew at each launch, even a pageable one.
    m.submit(*target, cudaGraphNodeTypeMemcpy, copy_operation(memory, to, from, size, is_host(destination)),
             as_node_parameters(to, from, size, kind));
  } else if (may_return_early && source == space::pageable) {
    if (call == form::blocking) m.work.wait(m.work.work_of(*target));
    m.work.submit(*target, staged_copy_operation(memory, to, from, size));
  } else {
    m.work.submit(*target, copy_operation(memory, to, from, size, is_host(destination)));
    if (!may_return_early) m.work.wait({target->end()});
  }
}

}  // namespace

std::size_t extent::bytes_spanned(const rows& place) const {
  return offset_after(offset_after(width, height - 1, place.pitch), depth - 1, place.slice_pitch);
}

rows box_in(const cudaPitchedPtr& whole, const cudaPos& position, const cudaExtent& size) {
  if (extent_of(size).is_empty()) return {whole.ptr, whole.pitch};
  // The pitch matters only beyond the first row, and the height of a slice only beyond the first slice.
  const bool has_slices = position.z != 0 || size.depth > 1;
  const bool has_rows = has_slices || position.y != 0 || size.height > 1;
  const std::size_t row_end = offset_after(position.x, size.width, 1);
  require(!has_rows || row_end <= whole.pitch, cudaErrorInvalidPitchValue);
  require(!has_slices || offset_after(position.y, size.height, 1) <= whole.ysize);
  const std::size_t slice_pitch = has_slices ? offset_after(0, whole.ysize, whole.pitch) : 0;
  const std::size_t start =
      offset_after(offset_after(position.x, position.y, whole.pitch), position.z, slice_pitch);
  return {reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(whole.ptr) + start),
          has_rows ? whole.pitch : size.width, slice_pitch};
}

// No array can be made here, so any that a copy names is invalid.
void copy(machine& m, const cudaMemcpy3DParms& parameters, cudaStream_t handle, form call) {
  const cudaMemcpy3DParms& p = parameters;
  require(!p.dstArray && !p.srcArray);
  copy(m, box_in(p.dstPtr, p.dstPos, p.extent), box_in(p.srcPtr, p.srcPos, p.extent), extent_of(p.extent),
       p.kind, handle, call);
}

void copy(machine& m, rows to, rows from, extent size, cudaMemcpyKind kind, cudaStream_t handle, form call) {
  require(size.is_empty() || !crosses_closed_pool(m.memory.find(to.first), m.memory.find(from.first)));
  copy_anywhere(m, to, from, size, kind, handle, call);
}

void copy_between_devices(machine& m, rows to, rows from, extent size, cudaStream_t handle, form call) {
  copy_anywhere(m, to, from, size, cudaMemcpyDeviceToDevice, handle, call);
}

void set(machine& m, rows to, int value, extent size, cudaStream_t handle, form call,
         std::size_t value_bytes) {
  const auto target = stream_for(m, handle, call);
  if (size.is_empty()) return;
  const space destination = space_of(m, to, size);
  require(size.width <= to.pitch);
  require_not_pageable(destination, "destination", to);
  operation fill;
  fill.origin = origin_of_work("a set");
  fill.work = [=, origin = fill.origin, &memory = m.memory.device_memory()] {
    memory.open(to.first, size.bytes_spanned(to));
    for (std::size_t z = 0; z < size.depth; ++z) {
      fill_rows(to.slice(z), value, value_bytes, size);
      if (origin) note_set(*origin, as_copied(to.slice(z), size));
    }
    return cudaSuccess;
  };
  const cudaMemsetParams first_slice{to.first,
                                     to.pitch,
                                     static_cast<unsigned>(value),
                                     static_cast<unsigned>(value_bytes),
                                     size.width / value_bytes,
                                     size.height};
  m.submit(*target, cudaGraphNodeTypeMemset, std::move(fill), first_slice);
  if (call == form::blocking && destination == space::pinned) m.work.wait({target->end()});
}

}  // namespace cuguard::detail::emulator

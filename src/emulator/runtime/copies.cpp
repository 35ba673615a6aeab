#include "runtime/copies.hpp"

#include <algorithm>
#include <cstring>

#include "checks/transfers.hpp"

namespace cuguard::detail::emulator {
namespace {

enum class space { pageable, pinned, managed, device };

space space_of(machine& m, const rows& place, extent size) {
  const allocation* const home = m.memory.find_range(place.first, size.bytes_spanned(place));
  if (!home) return space::pageable;
  if (home->is_host()) return space::pinned;
  return home->is_managed() ? space::managed : space::device;
}

bool is_host(space where) { return where == space::pageable || where == space::pinned; }

void copy_rows(const rows& to, const rows& from, extent size) {
  for (std::size_t row = 0; row < size.height; ++row) std::memmove(to[row], from[row], size.width);
}

copied_rows as_copied(const rows& place, extent size) {
  return {reinterpret_cast<std::uintptr_t>(place.first), place.pitch, size.width, size.height};
}

// `staged` owns the source, if that is a copy.
operation copy_operation(arena& memory, rows to, rows from, extent size, bool to_host,
                         std::shared_ptr<std::byte[]> staged = {}) {
  operation result;
  result.staged_bytes = staged ? size.width * size.height : 0;
  result.origin = origin_of_work("a copy");
  result.work = [=, &memory, origin = result.origin, owner = std::move(staged)] {
    memory.open(to.first, size.bytes_spanned(to));
    memory.open(from.first, size.bytes_spanned(from));
    copy_rows(to, from, size);
    if (origin) note_copy(*origin, as_copied(to, size), as_copied(from, size), to_host);
    return cudaSuccess;
  };
  return result;
}

operation staged_copy_operation(arena& memory, rows to, rows from, extent size) {
  std::shared_ptr<std::byte[]> bytes(new std::byte[size.width * size.height]);
  const rows staging(bytes.get(), size.width);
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
  require(destination != space::pageable ||
          (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(source != space::pageable || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));

  const bool may_return_early =
      call == form::async
          ? destination != space::pageable && !(is_host(destination) && is_host(source))
          : destination == space::device && (source == space::device || source == space::pageable);
  arena& memory = m.memory.device_memory();
  if (target->capturing) {
    // A graph reads its source anew at each launch, even a pageable one.
    m.submit(*target, cudaGraphNodeTypeMemcpy, copy_operation(memory, to, from, size, is_host(destination)));
  } else if (may_return_early && source == space::pageable) {
    if (call == form::blocking) m.work.wait(m.work.work_of(*target));
    m.work.submit(*target, staged_copy_operation(memory, to, from, size));
  } else {
    m.work.submit(*target, copy_operation(memory, to, from, size, is_host(destination)));
    if (!may_return_early) m.work.wait({target->end()});
  }
}

}  // namespace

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
  require(size.width <= to.pitch && destination != space::pageable);
  operation fill;
  fill.origin = origin_of_work("a set");
  fill.work = [=, origin = fill.origin, &memory = m.memory.device_memory()] {
    memory.open(to.first, size.bytes_spanned(to));
    for (std::size_t row = 0; row < size.height; ++row) {
      std::memcpy(to[row], &value, value_bytes);
      for (std::size_t done = value_bytes; done < size.width; done *= 2)
        std::memcpy(to[row] + done, to[row], std::min(done, size.width - done));
    }
    if (origin) note_set(*origin, as_copied(to, size));
    return cudaSuccess;
  };
  m.submit(*target, cudaGraphNodeTypeMemset, std::move(fill));
  if (call == form::blocking && destination == space::pinned) m.work.wait({target->end()});
}

}  // namespace cuguard::detail::emulator

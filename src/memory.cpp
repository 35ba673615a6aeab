#include "memory.hpp"

#include "faults.hpp"
#include "liveness.hpp"
#include "pinned.hpp"
#include "stream_order.hpp"
#include "watchdog.hpp"
#include "written.hpp"

#include <limits>

// Defined only by the emulator, whose report of a host access can then name the buffer.
extern "C" [[gnu::weak]] void cuguard_emulator_name_allocation(const void* address, const char* description);

namespace cuguard::detail {
namespace {

constexpr const char* destructor = "a buffer's destructor";

cudaError_t find_pool(context& home, cudaMemPool_t& pool) {
  const std::lock_guard lock(home.mutex);
  if (home.pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = home.device;
    cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    if (status != cudaSuccess) return status;
    // By default a pool gives its memory back at every wait, and is then no faster than cudaMalloc.
    auto keep = std::numeric_limits<std::uint64_t>::max();
    status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    if (status != cudaSuccess) {
      cudaMemPoolDestroy(pool);
      return status;
    }
    home.pool = pool;
  }
  pool = home.pool;
  return cudaSuccess;
}

// The driver can spin for ever in a thread that ends while a free is queued on its per-thread stream. So that
// stream is drained as the thread ends, and again after each free by a destructor that runs later still.
thread_local bool thread_is_ending = false;

void drain_before_thread_ends(context& home) {
  if (thread_is_ending) return;
  struct drain {
    std::unordered_set<context*> homes;
    ~drain() {
      thread_is_ending = true;
      for (context* used : homes) {
        if (!used->alive()) continue;
        const relaxed_capture relaxed;
        const context_scope scope(used->handle);
        succeeded(cudaStreamSynchronize(cudaStreamPerThread));
      }
    }
  };
  thread_local drain at_exit;
  at_exit.homes.insert(&home);
}

cudaError_t allocate(const record& entry, memory kind, std::byte*& data, std::size_t bytes) {
  auto** const result = reinterpret_cast<void**>(&data);
  if (kind == memory::pinned) return cudaHostAlloc(result, bytes, cudaHostAllocPortable);
  if (kind == memory::managed) return cudaMallocManaged(result, bytes, cudaMemAttachGlobal);
  if (kind != memory::pooled) return cudaMalloc(result, bytes);
  if (!entry.home->lacks_pools) {
    if (entry.on.get() == cudaStreamPerThread) drain_before_thread_ends(*entry.home);
    cudaMemPool_t pool = nullptr;
    const cudaError_t status = find_pool(*entry.home, pool);
    if (status == cudaSuccess) return cudaMallocFromPoolAsync(result, bytes, pool, entry.on.get());
    if (status != cudaErrorNotSupported) return status;
    succeeded(status);
    entry.home->lacks_pools = true;
  }
  // Only a pool can give a graph memory of its own.
  return entry.made_in_capture ? cudaErrorNotSupported : cudaMalloc(result, bytes);
}

cudaError_t try_acquire(const record& entry, buffer_facts& facts) {
  if (facts.kind == memory::pitched) {
    return cudaMallocPitch(reinterpret_cast<void**>(&facts.data), &facts.pitch, facts.cols * facts.type.bytes,
                           facts.rows);
  }
  // Checks read and poison whole words.
  return allocate(entry, facts.kind, facts.data,
                  entry.checked ? words_in(facts.bytes()) * word_bytes : facts.bytes());
}

cudaError_t deallocate(const record& entry, memory kind, std::byte* data) {
  if (data == nullptr) return cudaSuccess;
  if (kind == memory::pooled && !entry.home->lacks_pools) {
    const cudaError_t status = cudaFreeAsync(data, entry.on.get());
    if (entry.on.get() == cudaStreamPerThread && thread_is_ending && !entry.made_in_capture) {
      succeeded(cudaStreamSynchronize(cudaStreamPerThread));
    }
    return status;
  }
  const waiting_scope waiting;
  // Adopted memory may be a pool's, for which `cudaFree` does not wait.
  if (entry.adopted) insist(wait_sparing_captures);
  if (kind == memory::pinned) return cudaFreeHost(data);
  const cudaError_t status = cudaFree(data);
  if (status == cudaSuccess && entry.facts.kind != memory::pooled) note_kernels_finished(entry.home, nullptr);
  return status;
}

/// Gives back all that the library holds and no buffer needs. A program that fits the device in release must
/// fit it checked, so that includes the shadows, if it would help.
void make_room(context& home, std::size_t wanted, const call_site& call) {
  std::size_t free = 0;
  std::size_t total = 0;
  if (!succeeded(cudaMemGetInfo(&free, &total)) || wanted > total) return;

  std::vector<record_id> shadowed;
  {
    const records_lock records;
    for (const record* entry : records.live()) {
      if (entry->home == &home && entry->shadow != nullptr) shadowed.push_back(entry->id);
    }
  }
  for (const record_id id : shadowed) {
    note_wholly_written(id, call);
    await_leases(id);
  }
  {
    const waiting_scope waiting;
    check(wait_sparing_captures(), call);
  }
  for (const record_id id : shadowed) succeeded(cudaFree(take_shadow(id)));

  const std::lock_guard lock(home.mutex);
  if (home.pool != nullptr) succeeded(cudaMemPoolTrimTo(home.pool, 0));
}

/// A free on one stream does not wait for the others by itself.
void follow_other_streams(const record& entry) noexcept try {
  operation free(use_kind::free, {"the buffer's end", entry.facts.allocated}, entry.on);
  free.uses(entry.id, entry.facts.data, entry.facts.bytes(), true);
  free.begin();
} catch (const error& e) {
  check_later(e.status(), destructor);
} catch (const std::bad_alloc&) {
  succeeded(wait_sparing_captures());
}

/// With `kind` other than the record's own, frees pooled memory outside the order of its stream.
void free_with_shadow(record& entry, memory kind) {
  const bool pooled = kind == memory::pooled;
  if (pooled) mark_freed(entry, entry.on.get());
  const cudaError_t status = deallocate(entry, kind, entry.facts.data);
  // Outside its capture, freeing a graph's memory fails if the graph never ran. There is then nothing to
  // free.
  if (entry.made_in_capture) {
    succeeded(status);
  } else {
    check_later(status, destructor);
  }
  if (!pooled)
    mark_freed(entry, nullptr);  // Only now, since `cudaFree` has waited for the kernels that use it.
  if (entry.checked) check_later(deallocate(entry, kind, take_shadow(entry.id)), destructor);
}

void free_later(record& entry) noexcept try {
  const std::lock_guard lock(entry.home->mutex);
  entry.home->garbage.emplace_back([&entry] {
    free_with_shadow(entry, memory::device);
    retire_record(entry);
  });
} catch (const std::bad_alloc&) {
  entry.keeps_alive = nullptr;  // The memory stays allocated.
}

}  // namespace

bool share_pool(context& home, int device, const call_site& call) {
  cudaPointerAttributes plain{};
  check(cudaPointerGetAttributes(&plain, home.scratch), call);
  if (plain.devicePointer == nullptr) return false;
  const std::lock_guard lock(home.mutex);
  if (home.pool == nullptr || home.pool_guests.count(device) != 0) return true;
  const relaxed_capture relaxed;
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, device}, cudaMemAccessFlagsProtReadWrite};
  check(cudaMemPoolSetAccess(home.pool, &access, 1), call);
  home.pool_guests.insert(device);
  return true;
}

void acquire_memory(record& entry, buffer_facts& facts, const call_site& call) {
  if (facts.bytes() == 0) return;
  const relaxed_capture relaxed;
  cudaError_t status = try_acquire(entry, facts);
  if (status == cudaErrorMemoryAllocation && facts.kind != memory::pinned) {
    succeeded(status);
    make_room(*entry.home, facts.bytes(), call);
    status = try_acquire(entry, facts);
  }
  if (status == cudaErrorMemoryAllocation) {
    succeeded(status);
    std::size_t free = 0;
    std::size_t total = 0;
    succeeded(cudaMemGetInfo(&free, &total));
    throw out_of_memory(to_error(report_out_of_memory(facts, free, total, live_buffers()), call.at));
  }
  check(status, call);
  try {
    if (cuguard_emulator_name_allocation != nullptr) {
      cuguard_emulator_name_allocation(facts.data, describe_buffer(facts).c_str());
    }
    if (entry.checked) start_tracking(entry, facts, call);
    if (facts.kind == memory::pinned) add_pinned(facts.data, facts.bytes());
  } catch (...) {
    succeeded(deallocate(entry, facts.kind, facts.data));
    succeeded(deallocate(entry, facts.kind, std::exchange(entry.shadow, nullptr)));
    throw;
  }
}

std::byte* acquire_beside(const record& entry, memory kind, std::size_t bytes) noexcept {
  std::byte* data = nullptr;
  return succeeded(allocate(entry, kind, data, bytes)) ? data : nullptr;
}

void close_record(record& entry, ending how, site at) noexcept {
  const buffer_facts& facts = entry.facts;
  if (facts.kind == memory::pinned && facts.data != nullptr) {
    check_later(wait_for_pinned(facts.data), destructor);
    remove_pinned(facts.data);
  }
  if (facts.data == nullptr || !entry.home->alive()) {
    take_shadow(entry.id);
    end_record(entry, how, at);
    return retire_record(entry);
  }

  const context_scope scope = entry.home->enter();
  const relaxed_capture relaxed;
  const bool pooled = facts.kind == memory::pooled;
  if (pooled && entry.checked) follow_other_streams(entry);
  end_record(entry, how, at);
  if (entry.checked) await_leases(entry.id);
  if (pooled && !entry.made_in_capture && is_capturing(entry.on.get())) {
    return free_later(entry);  // A graph can free only what it allocated.
  }
  free_with_shadow(entry, facts.kind);
  retire_record(entry);
}

cudaError_t synchronize_and_free_garbage() {
  context* const home = find_current_context();

  // Taken first, since what other threads add during the wait may still be in use after it.
  std::vector<std::function<void()>> garbage;
  std::vector<record_id> spent;
  if (home != nullptr) {
    const std::lock_guard lock(home->mutex);
    garbage.swap(home->garbage);
    spent.assign(home->spent_shadows.begin(), home->spent_shadows.end());
  }
  const cudaError_t status = cudaDeviceSynchronize();
  if ((garbage.empty() && spent.empty()) || !home->alive()) return status;
  if (status == cudaSuccess) {
    const relaxed_capture relaxed;
    for (const auto& free : garbage) free();
    for (const record_id id : spent) succeeded(cudaFree(take_shadow(id)));
  } else {
    const std::lock_guard lock(home->mutex);
    home->garbage.insert(home->garbage.end(), garbage.begin(), garbage.end());
  }
  return status;
}

}  // namespace cuguard::detail

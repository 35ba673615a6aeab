#include "api/lifetime.hpp"

#include "api/call.hpp"
#include "checks/all.hpp"
#include "faults/watchdog.hpp"
#include "memory/garbage.hpp"
#include "memory/pinned.hpp"
#include "memory/pool.hpp"
#include "memory/sources.hpp"
#include "records/runtime_errors.hpp"
#include "report/messages.hpp"

namespace cuguard::detail {
namespace {

/// Gives back all that the library holds and no buffer needs, if that could help.
void make_room(context_state& home, std::size_t wanted) {
  std::size_t free = 0;
  std::size_t total = 0;
  if (!succeeded(cudaMemGetInfo(&free, &total)) || wanted > total) return;
  tell_checks(&check::give_up_memory, home);
  const waiting_scope waiting;
  check_cuda(wait_sparing_captures());
  empty_pool(home);
}

void allocate(record& entry, site at) {
  cudaError_t status = allocate_memory(entry);
  if (status == cudaErrorMemoryAllocation && !entry.info.is_on_host()) {
    succeeded(status);
    make_room(*entry.home, entry.info.bytes());
    status = allocate_memory(entry);
  }
  if (status == cudaErrorMemoryAllocation) {
    succeeded(status);
    std::size_t free = 0;
    std::size_t total = 0;
    succeeded(cudaMemGetInfo(&free, &total));
    throw out_of_memory(to_error(report_out_of_memory(entry.info, free, total, live_buffers()), at));
  }
  check_cuda(status);
}

fate usual_fate(const record& entry) {
  return entry.info.is_stream_ordered() ? fate::freed_in_stream : fate::freed;
}

void retire(record& entry, fate what) noexcept {
  tell_checks(&check::freed, entry, what);
  retire_record(entry);
}

void free_and_retire(record& entry, free_order order) noexcept {
  const cudaError_t status = free_memory(entry, entry.info.data, order);
  // Outside its capture, freeing a graph's memory fails if the graph never ran. There is then nothing to
  // free.
  if (entry.made_in_capture) {
    succeeded(status);
  } else {
    check_later(status, buffer_destructor);
  }
  if (status == cudaSuccess && !entry.info.is_stream_ordered() && !entry.info.is_on_host())
    mark_kernels_finished(entry.home, nullptr);
  retire(entry, order == free_order::as_allocated ? usual_fate(entry) : fate::freed);
}

void free_later(record& entry) noexcept try {
  free_after_next_wait(*entry.home, entry.id,
                       [&entry] { free_and_retire(entry, free_order::device_is_idle); });
} catch (const std::bad_alloc&) {
  entry.keeps_alive = nullptr;  // The memory stays allocated.
}

}  // namespace

opened open_record(buffer_info info, obtain how, const stream_ref& on, site at) {
  shared_stream::expect_alive(on, at);
  const context_scope scope = shared_stream::enter(on);
  context_state& home = enter_context(at);
  record& entry = reserve_record();
  entry.info = std::move(info);
  entry.info.device = home.device;
  entry.home = &home;
  entry.on = on;
  entry.keeps_alive = shared_stream::share(on);
  entry.adopted = how == obtain::adopt;
  entry.made_in_capture = entry.info.is_stream_ordered() && is_capturing(on.get());

  origin views{entry.id};
  try {
    if (how == obtain::allocate && entry.info.bytes() != 0) allocate(entry, at);
    if (entry.info.data != nullptr) {
      if (how != obtain::borrow && runs_on_emulator())
        cuguard_emulator_name_allocation(entry.info.data, describe_buffer(entry.info).c_str());
      tell_checks(&check::allocated, entry, views);
      if (entry.info.is_on_host()) add_pinned(entry.info.data, entry.info.bytes());
    }
  } catch (...) {
    if (how == obtain::allocate) succeeded(free_memory(entry, entry.info.data));
    retire(entry, how == obtain::allocate ? usual_fate(entry) : fate::still_there);
    throw;
  }
  publish_record(entry);
  return {entry, views};
}

void close_record(record& entry, ending how, site at) noexcept {
  const buffer_info& info = entry.info;
  if (info.is_on_host() && info.data != nullptr) {
    check_later(wait_for_pinned(info.data), buffer_destructor);
    remove_pinned(info.data);
  }
  if (info.data == nullptr || !entry.home->alive()) {
    end_record(entry, how, at);
    return retire(entry, fate::lost);
  }

  const context_scope scope = entry.home->enter();
  const relaxed_capture relaxed;
  tell_checks(&check::freeing, entry);
  end_record(entry, how, at);
  // A graph can free only what it allocated.
  if (info.is_stream_ordered() && !entry.made_in_capture && is_capturing(entry.on.get()))
    return free_later(entry);
  free_and_retire(entry, free_order::as_allocated);
}

void release_record(record& entry, site at) {
  const bool is_there = entry.home->alive();
  const context_scope scope = is_there ? entry.home->enter() : context_scope(nullptr);
  tell_checks(&check::releasing, entry);
  end_record(entry, ending::released, at);
  retire(entry, is_there ? fate::still_there : fate::lost);
}

}  // namespace cuguard::detail

#include "api/lifetime.hpp"

#include "api/call.hpp"
#include "checks/all.hpp"
#include "checks/liveness.hpp"
#include "checks/memory_space.hpp"
#include "faults/watchdog.hpp"
#include "memory/garbage.hpp"
#include "memory/pinned.hpp"
#include "memory/resources.hpp"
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
  give_back_pooled(home, 0);
}

void allocate(record& entry, site at) {
  cudaError_t status = allocate_memory(entry);
  if (entry.resource != nullptr) {
    if (status != cudaSuccess) throw out_of_memory(to_error(report_exhausted_resource(entry.info), at));
    return expect_usable_from_resource(entry, at);
  }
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
  const cudaError_t status = free_memory(entry, order);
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
  free_after_a_wait(*entry.home, entry.id, at_next_wait,
                    [&entry] { free_and_retire(entry, free_order::device_is_idle); });
} catch (const std::bad_alloc&) {
  entry.keeps_alive = nullptr;  // The memory stays allocated.
}

}  // namespace

opened open_record(buffer_info info, const supply& from, site at) {
  const stream_ref& on = from.on;
  const obtain how = from.how;
  shared_stream::expect_alive(on, at);
  const context_scope scope = shared_stream::enter(on);
  // Making the stream did all that a release program needs.
  context_state* const known = checks_are_on() ? nullptr : shared_stream::home_of(on);
  context_state& home = known != nullptr ? *known : enter_context(at);
  record& entry = reserve_record();
  entry.info = std::move(info);
  entry.info.device = home.device;
  entry.home = &home;
  entry.on = on;
  entry.keeps_alive = shared_stream::share(on);
  entry.obtained = how;
  entry.use = from.use;
  entry.adopted = how == obtain::adopt;
  if (entry.info.is_stream_ordered())
    entry.resource = from.resource ? *from.resource : default_resource(home.device);
  entry.alignment = from.alignment;
  entry.made_in_capture = entry.info.is_stream_ordered() && is_capturing(on.get());

  origin views{entry.id};
  try {
    if (how == obtain::allocate && entry.info.bytes() != 0) allocate(entry, at);
    if (entry.info.data != nullptr) {
      if (runs_on_emulator() && from.is_whole_allocation && entry.resource == nullptr)
        cuguard_emulator_name_allocation(entry.info.data, describe_buffer(entry.info).c_str());
      if (entry.use != purpose::temporary) tell_checks(&check::allocated, entry, views);
      if (entry.info.is_on_host()) add_pinned(entry.info.data, entry.info.bytes());
    }
  } catch (...) {
    if (how == obtain::allocate) succeeded(free_memory(entry, free_order::as_allocated));
    retire(entry, how == obtain::allocate ? usual_fate(entry) : fate::still_there);
    throw;
  }
  publish_record(entry);
  return {entry, views};
}

opened shrink_record(record& entry, std::size_t size, site at) {
  buffer_info info = entry.info;
  info.cols = size;
  const opened heir = open_record(std::move(info), supply::like(entry, obtain::inherit), at);
  try {
    const work_stream stream(entry.info.is_stream_ordered() ? entry.on.get() : entry.home->private_stream);
    if (size != 0) note_kept_elements(heir.entry, entry, heir.entry.info.bytes_in_use(), 1, stream, at);
    if (!entry.info.is_stream_ordered()) check_cuda(cudaStreamSynchronize(stream.handle()));
  } catch (...) {
    heir.entry.owns_memory = false;
    close_record(heir.entry, ending::destroyed, at);
    throw;
  }
  heir.entry.adopted = entry.adopted;
  heir.entry.deleter = std::move(entry.deleter);
  entry.owns_memory = false;
  close_record(entry, ending::resized, at);
  return heir;
}

void note_kept_elements(const record& to, const record& from, std::size_t width, std::size_t rows,
                        const work_stream& stream, site at) {
  const auto kept = [&](const record& r, bool writes) {
    return use{{r.info.data, width, rows, rows == 1 ? 0 : r.info.pitch, true, r.id}, 1, writes};
  };
  // It is ordered by its stream or by the waits around it, so to the checks it is a call that waits.
  work copy{
      use_kind::transfer, {"clone", at}, from.on, stream, {kept(to, true), kept(from, false)}, {}, true};
  tell_checks(&check::after_use, copy);
}

void close_record(record& entry, ending how, site at) noexcept {
  const buffer_info& info = entry.info;
  if (info.is_on_host() && info.data != nullptr) {
    check_later(wait_for_pinned(info.data), buffer_destructor);
    remove_pinned(info.data);
  }
  if (info.data == nullptr || !entry.home->alive()) {
    end_record(entry, how, at);
    call_deleter(entry);
    return retire(entry, fate::lost);
  }

  const context_scope scope = entry.home->enter();
  const bool is_recycled = will_be_recycled(entry);
  std::optional<relaxed_capture> relaxed;
  if (checks_are_on() || !is_recycled)
    relaxed.emplace();  // It would be a twentieth of a recycled buffer's cost.
  tell_checks(&check::freeing, entry);
  end_record(entry, how, at);
  // A graph can free only what it allocated.
  if (info.is_stream_ordered() && !entry.made_in_capture && is_capturing(entry.on.get())) {
    // A resource need not outlive the buffer by even one wait.
    if (entry.resource != nullptr) free_memory(entry, free_order::as_allocated);
    return free_later(entry);
  }
  if (is_recycled) tell_checks(&check::recycling, entry);
  free_and_retire(entry, free_order::as_allocated);
}

context_scope enter_home_of(const record& entry, site at) {
  if (!entry.home->alive()) expect_live(entry.id, "the buffer", at);
  return entry.home->enter();
}

void release_record(record& entry, site at) {
  const bool is_there = entry.home->alive();
  const context_scope scope = is_there ? entry.home->enter() : context_scope(nullptr);
  tell_checks(&check::releasing, entry);
  end_record(entry, ending::released, at);
  retire(entry, is_there ? fate::still_there : fate::lost);
}

}  // namespace cuguard::detail

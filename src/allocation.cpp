#include "copy.hpp"
#include "faults.hpp"
#include "lasting_text.hpp"
#include "liveness.hpp"
#include "mailbox.hpp"
#include "memory.hpp"
#include "memory_space.hpp"
#include "pinned.hpp"
#include "written.hpp"

#include <cuguard/detail/allocation.hpp>

#include <algorithm>
#include <cstring>

namespace cuguard::detail {
namespace {

buffer_facts describe(const allocation_request& request) {
  buffer_facts facts;
  facts.name = request.name.text;
  facts.kind = request.kind;
  facts.type = request.type;
  facts.cols = checked_size(request.size, request.type, request.at);
  facts.pitch = facts.cols * request.type.bytes;
  facts.rows = checked_size(request.rows, {std::max(facts.pitch, request.type.bytes), request.type.signature},
                            request.at);
  facts.allocated = request.at;
  return facts;
}

/// A published record. `obtain` provides the memory, or throws.
template <class Obtain>
record& open(const allocation_request& request, const call_site& call, Obtain obtain) {
  buffer_facts facts = describe(request);
  const stream_ref on = request.on != nullptr ? *request.on : stream_ref();
  shared_stream::expect_alive(on, call.at);
  const context_scope scope = shared_stream::enter(on);
  context& home = connected_context(call);
  facts.device = home.device;

  record& entry = reserve_record();
  entry.checked = request.checked;
  entry.home = &home;
  entry.on = on;
  entry.keeps_alive = shared_stream::share(on);
  entry.made_in_capture = request.on != nullptr && is_capturing(entry.on.get());
  try {
    obtain(entry, facts);
  } catch (...) {
    retire_record(entry);
    throw;
  }
  publish_record(entry, std::move(facts));
  return entry;
}

void close(record* entry, ending how, site at) noexcept {
  if (entry != nullptr) close_record(*entry, how, at);
}

}  // namespace

allocation::allocation(const allocation_request& request) {
  const call_site call{"an allocation", request.at};
  hold(open(request, call, [&](record& entry, buffer_facts& facts) { acquire_memory(entry, facts, call); }));
}

allocation::allocation(const allocation_request& request, void* adopted) {
  const call_site call{"adopt", request.at};
  const bool nothing = adopted == nullptr && request.size.bits == 0;
  const device_scope scope(nothing ? connected_context(call).device : device_of_adopted(adopted, call));
  hold(open(request, call, [&](record& entry, buffer_facts& facts) {
    facts.data = static_cast<std::byte*>(adopted);
    entry.adopted = true;
    if (!nothing) expect_whole_allocation(facts, call);
    if (entry.checked && !nothing) start_as_written(entry, call);
  }));
}

void allocation::hold(record& entry) noexcept {
  const buffer_facts& facts = entry.facts;
  held_.entry = &entry;
  held_.data = facts.data;
  held_.size = facts.cols;
  held_.rows = facts.rows;
  held_.pitch = facts.pitch;
  held_.device = facts.device;
  const records_lock records;  // Another thread that runs out of memory may take the shadow.
  held_.on_device = {entry.id, entry.device_state, shadow_bias(entry)};
  held_.host_state = &entry.host_state;
}

allocation& allocation::operator=(allocation&& other) noexcept {
  if (this != &other) {
    close(held_.entry, ending::assigned, other.allocated() ? other.held_.entry->facts.allocated : site{});
    held_ = other.take(vacancy::moved, {});
  }
  return *this;
}

allocation::~allocation() { close(held_.entry, ending::destroyed, {}); }

void allocation::reset(site at) noexcept {
  close(take(vacancy::reset, lasting(at)).entry, ending::reset, at);
}

allocation allocation::copy_as(const char* name, count size, count rows, site at) const {
  const call_site call{name, at};
  const record& old = *held_.entry;
  const buffer_facts& facts = old.facts;
  if (!old.home->alive()) expect_live(old.id, "the buffer", at);
  const bool pooled = facts.kind == memory::pooled;
  const context_scope scope = old.home->enter();

  // Any stream may be writing memory that belongs to none.
  if (facts.kind == memory::pinned) {
    check(wait_for_pinned(facts.data), call);
  } else if (!pooled) {
    wait_for_device_sparing_captures(call);
  }

  allocation fresh(
      {facts.kind, facts.name, facts.type, old.checked, at, size, rows, pooled ? &old.on : nullptr});
  const std::size_t width = std::min(fresh.size(), facts.cols) * facts.type.bytes;
  const std::size_t height = std::min(fresh.rows(), facts.rows);
  if (width == 0 || height == 0) return fresh;
  if (facts.kind == memory::pinned) {
    std::memcpy(fresh.data(), facts.data, width);
    return fresh;
  }
  const relaxed_capture relaxed;
  cudaStream_t stream = pooled ? old.on.get() : old.home->private_stream;
  check(enqueue_copy({bytes_of(fresh.data()), fresh.pitch(), {}}, {facts.data, facts.pitch, {}}, width,
                     height, stream),
        call);
  const auto kept = [&](const allocation& a) {
    return region{bytes_of(a.data()), width, height, height == 1 ? 0 : a.pitch(), true, a.from().id};
  };
  note_copied(kept(fresh), kept(*this), 1, stream, call);
  if (!pooled) check(cudaStreamSynchronize(stream), call);
  return fresh;
}

allocation allocation::clone(site at) const {
  if (!allocated()) throw_unallocated(at);
  return copy_as("clone", size(), rows(), at);
}

void allocation::resize(const allocation_request& blank) {
  allocation fresh = allocated() ? copy_as("resize", blank.size, blank.rows, blank.at) : allocation(blank);
  close(held_.entry, ending::resized, blank.at);
  held_ = fresh.take(vacancy::moved, {});
}

void* allocation::release(site at) {
  if (!allocated()) return nullptr;
  record& entry = *held_.entry;
  if (entry.facts.kind == memory::pooled && entry.home->alive())
    wait_for_stream(entry.on.get(), {"release", at});
  stop_tracking(entry, {"release", at});
  end_record(entry, ending::released, at);
  retire_record(entry);
  return take(vacancy::released, lasting(at)).data;
}

void allocation::throw_unallocated(site at) const {
  raise(report_unallocated("the buffer", held_.why, find_buffer(held_.why.former)), at);
}

}  // namespace cuguard::detail

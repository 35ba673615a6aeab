#include "api/call.hpp"
#include "api/lifetime.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "checks/memory_space.hpp"
#include "memory/copy.hpp"
#include "memory/pinned.hpp"
#include "records/lasting_text.hpp"
#include "report/messages.hpp"

#include <cuguard/detail/allocation.hpp>

#include <algorithm>
#include <cstring>

namespace cuguard::detail {
namespace {

buffer_info describe(const allocation_request& request) {
  buffer_info info;
  info.name = request.name.text;
  info.kind = request.kind;
  info.type = request.type;
  info.cols = checked_size(request.size, request.type, request.at);
  info.pitch = info.cols * request.type.bytes;
  info.rows = checked_size(request.rows, {std::max(info.pitch, request.type.bytes), request.type.signature},
                           request.at);
  info.allocated = request.at;
  return info;
}

void close(record* entry, ending how, site at) noexcept {
  if (entry != nullptr) close_record(*entry, how, at);
}

}  // namespace

allocation::allocation(const allocation_request& request) {
  const opened fresh = public_call({"an allocation", request.at}, [&] {
    supply from{
        obtain::allocate, true, request.on != nullptr ? *request.on : stream_ref(), {}, request.alignment};
    if (request.resource != nullptr) from.resource = request.resource;
    from.use = request.use;
    return open_record(describe(request), from, request.at);
  });
  hold(fresh.entry, fresh.views);
}

allocation::allocation(const allocation_request& request, void* adopted, any_deleter* deleter) {
  std::unique_ptr<any_deleter> owned(deleter);
  const opened fresh = public_call({"adopt", request.at}, [&] {
    buffer_info info = describe(request);
    info.data = static_cast<std::byte*>(adopted);
    const bool nothing = adopted == nullptr && info.cols == 0;
    const device_scope scope(nothing ? std::nullopt : std::optional(device_of_adopted(adopted, request.at)));
    if (!nothing) (owned != nullptr ? expect_within_allocations : expect_whole_allocation)(info, request.at);
    return open_record(std::move(info), {obtain::adopt, owned == nullptr}, request.at);
  });
  fresh.entry.deleter = std::move(owned);
  hold(fresh.entry, fresh.views);
}

void allocation::hold(record& entry, const origin& views) noexcept {
  const buffer_info& info = entry.info;
  held_.entry = &entry;
  held_.data = info.data;
  held_.size = info.cols;
  held_.rows = info.rows;
  held_.pitch = info.pitch;
  held_.device = info.device;
  held_.on_device = views;
  held_.host_state = tracking_is_on() ? &entry.host_state : nullptr;
}

allocation& allocation::operator=(allocation&& other) noexcept {
  if (this != &other) {
    close(held_.entry, ending::assigned, other.allocated() ? other.held_.entry->info.allocated : site{});
    held_ = other.take(vacancy::moved, {});
  }
  return *this;
}

std::string allocation::name() const { return allocated() ? held_.entry->info.name : std::string(); }

allocation::~allocation() { close(held_.entry, ending::destroyed, {}); }

void allocation::reset(site at) noexcept {
  close(take(vacancy::reset, lasting(at)).entry, ending::reset, at);
}

allocation allocation::copy_as(count size, count rows, std::size_t capacity, site at) const {
  const record& old = *held_.entry;
  buffer_info wanted = describe({old.info.kind, old.info.name, old.info.type, at, size, rows});
  wanted.pitch = std::max(wanted.pitch, capacity * wanted.type.bytes);
  return copy_to_new(std::move(wanted), supply::like(old, obtain::allocate), at);
}

allocation allocation::copy_to_new(buffer_info wanted, const supply& from, site at) const {
  const record& old = *held_.entry;
  const buffer_info& info = old.info;
  const bool pooled = info.is_stream_ordered();
  const context_scope scope = enter_home_of(old, at);

  // Any stream may be writing memory that belongs to none.
  if (info.is_on_host()) {
    check_cuda(wait_for_pinned(info.data));
  } else if (!pooled) {
    wait_for_device_sparing_captures(at);
  }

  allocation fresh(at);
  const opened made = open_record(std::move(wanted), from, at);
  fresh.hold(made.entry, made.views);
  const std::size_t width = std::min(fresh.size(), info.cols) * info.type.bytes;
  const std::size_t height = std::min(fresh.rows(), info.rows);
  if (width == 0 || height == 0) return fresh;
  if (info.is_on_host()) {
    std::memcpy(fresh.data(), info.data, width);
    return fresh;
  }
  const work_stream stream(pooled ? old.on.get() : old.home->private_stream);
  check_cuda(enqueue_copy({bytes_of(fresh.data()), fresh.pitch(), {}}, {info.data, info.pitch, {}}, width,
                          height, stream));
  note_kept_elements(made.entry, old, width, height, stream, at);
  if (!pooled) check_cuda(cudaStreamSynchronize(stream.handle()));
  return fresh;
}

allocation allocation::clone(site at) const {
  if (!allocated()) throw_unallocated(at);
  return public_call({"clone", at}, [&] { return copy_as(size(), rows(), 0, at); });
}

void* allocation::release(site at) {
  if (!allocated()) return nullptr;
  record& entry = *held_.entry;
  if (entry.resource != nullptr || entry.deleter != nullptr) return release_copy(at);
  public_call({"release", at}, [&] {
    if (entry.info.is_stream_ordered() && entry.home->alive()) wait_for_stream(entry.on.get(), at);
    release_record(entry, at);
  });
  return take(vacancy::released, lasting(at)).data;
}

void* allocation::release_copy(site at) {
  const record& entry = *held_.entry;
  allocation copy = public_call({"release", at}, [&] {
    if (entry.info.is_stream_ordered() && entry.home->alive()) wait_for_stream(entry.on.get(), at);
    allocation plain = copy_to_new(describe({memory::device, entry.info.name, entry.info.type, at, size()}),
                                   {obtain::allocate, true}, at);
    if (entry.info.is_stream_ordered()) check_cuda(cudaStreamSynchronize(entry.on.get()));
    return plain;
  });
  void* const released = copy.release(at);
  close(take(vacancy::released, lasting(at)).entry, ending::copied_out, at);
  return released;
}

void allocation::throw_unallocated(site at) const {
  raise(report_unallocated("the buffer", held_.why, find_buffer(held_.why.former)), at);
}

}  // namespace cuguard::detail

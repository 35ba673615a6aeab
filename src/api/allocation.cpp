#include "api/call.hpp"
#include "api/lifetime.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "checks/liveness.hpp"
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
    return open_record(describe(request), obtain::allocate,
                       request.on != nullptr ? *request.on : stream_ref(), request.at);
  });
  hold(fresh.entry, fresh.views);
}

allocation::allocation(const allocation_request& request, void* adopted) {
  const opened fresh = public_call({"adopt", request.at}, [&] {
    buffer_info info = describe(request);
    info.data = static_cast<std::byte*>(adopted);
    const bool nothing = adopted == nullptr && info.cols == 0;
    const device_scope scope(nothing ? std::nullopt : std::optional(device_of_adopted(adopted, request.at)));
    if (!nothing) expect_whole_allocation(info, request.at);
    return open_record(std::move(info), obtain::adopt, {}, request.at);
  });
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
  held_.host_state = &entry.host_state;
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

allocation allocation::copy_as(count size, count rows, site at) const {
  const record& old = *held_.entry;
  const buffer_info& info = old.info;
  if (!old.home->alive()) expect_live(old.id, "the buffer", at);
  const bool pooled = info.is_stream_ordered();
  const context_scope scope = old.home->enter();

  // Any stream may be writing memory that belongs to none.
  if (info.is_on_host()) {
    check_cuda(wait_for_pinned(info.data));
  } else if (!pooled) {
    wait_for_device_sparing_captures(at);
  }

  allocation fresh({info.kind, info.name, info.type, at, size, rows, pooled ? &old.on : nullptr});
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
  const auto kept = [&](const allocation& a, bool writes) {
    return use{
        {bytes_of(a.data()), width, height, height == 1 ? 0 : a.pitch(), true, a.from().id}, 1, writes};
  };
  // It is ordered by its stream or by the waits around it, so to the checks it is a call that waits.
  work copy{
      use_kind::transfer, {"clone", at}, old.on, stream, {kept(fresh, true), kept(*this, false)}, {}, true};
  tell_checks(&check::after_use, copy);
  if (!pooled) check_cuda(cudaStreamSynchronize(stream.handle()));
  return fresh;
}

allocation allocation::clone(site at) const {
  if (!allocated()) throw_unallocated(at);
  return public_call({"clone", at}, [&] { return copy_as(size(), rows(), at); });
}

void allocation::resize(const allocation_request& blank) {
  allocation fresh = allocated() ? public_call({"resize", blank.at},
                                               [&] { return copy_as(blank.size, blank.rows, blank.at); })
                                 : allocation(blank);
  close(held_.entry, ending::resized, blank.at);
  held_ = fresh.take(vacancy::moved, {});
}

void* allocation::release(site at) {
  if (!allocated()) return nullptr;
  record& entry = *held_.entry;
  public_call({"release", at}, [&] {
    if (entry.info.is_stream_ordered() && entry.home->alive()) wait_for_stream(entry.on.get(), at);
    release_record(entry, at);
  });
  return take(vacancy::released, lasting(at)).data;
}

void allocation::throw_unallocated(site at) const {
  raise(report_unallocated("the buffer", held_.why, find_buffer(held_.why.former)), at);
}

}  // namespace cuguard::detail

#include "api/call.hpp"
#include "api/extents.hpp"
#include "api/lifetime.hpp"
#include "api/wait.hpp"
#include "cuda/forever.hpp"
#include "cuda/os.hpp"
#include "records/lasting_text.hpp"
#include "records/source_files.hpp"
#include "report/messages.hpp"

#include <cuguard/borrow.hpp>
#include <cuguard/detail/region.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace cuguard::detail {
namespace {

/// A borrowed view never says when it is done with, so its record stays. All that one line borrows under one
/// name share a record, and past this many a view goes without a name.
constexpr std::size_t most_names = 65536;

struct borrowed_names {
  using line_and_name = std::tuple<int, const char*, std::string>;

  static line_and_name key_of(const buffer_info& info) {
    return {info.allocated.line, info.allocated.file, info.name};
  }

  std::mutex mutex;
  std::map<line_and_name, record*> named;
  std::map<line_and_name, record*> tracked;  // The last unwritten memory of each.
};

buffer_info describe(label name, std::size_t n, element type, site at) {
  buffer_info borrowed;
  borrowed.name = name.text;
  borrowed.borrowed = true;
  borrowed.type = type;
  borrowed.cols = n;
  borrowed.allocated = lasting(at);
  return borrowed;
}

record_id record_for(buffer_info info, bool verified) {
  auto& names = forever<borrowed_names>();
  const std::lock_guard lock(names.mutex);
  auto key = borrowed_names::key_of(info);
  auto found = names.named.find(key);
  if (found == names.named.end()) {
    if (names.named.size() == most_names) return 0;
    record& entry = reserve_record();
    entry.info = std::move(info);
    publish_record(entry);
    found = names.named.emplace(std::move(key), &entry).first;
  }
  if (!verified) {
    const records_lock records;
    found->second->unverified = true;
  }
  return found->second->id;
}

/// `n` elements from `data` on, of which the user's pointer leads to the one at `given`.
record_id describe_reach(label name, const std::byte* data, const std::byte* given, std::size_t n,
                         element type, site at) try {
  const auto info = [&] { return describe(name, n, type, at); };

  const auto is_unknown = [&](const std::byte* p) { return locate(p).type == cudaMemoryTypeUnregistered; };
  const bool verified = n == 0 ||
                        !(is_unknown(data + n * type.bytes - 1) || (data != given && is_unknown(data))) ||
                        device_can_use_pageable_memory();
  if (!verified) {
    if (!is_unknown(given)) raise(report_borrowed_too_much(info()), at);
    // Freed memory looks the same. The call that uses the view knows its stream, and can tell them apart.
    if (!may_await_its_graph(given))
      raise(report_device_view_of_host({"the pointer", "borrow"}, given, info(), os::can_read(given)), at);
  }
  if (!checks_are_on()) return 0;
  enter_context(at);  // This may be the library's only call before a `<<<>>>`.
  return record_for(info(), verified);
} catch (const runtime_failure& failed) {
  throw_status(failed.status, "borrow", at);
}

}  // namespace

record_id describe_borrowed(label name, const volatile void* first, std::size_t n, element type, site at) {
  return describe_reach(name, bytes_of(first), bytes_of(first), n, type, at);
}

record_id describe_borrowed(label name, const volatile void* first, const count* extents,
                            const count* strides, std::size_t rank, element type, site at) {
  expect_extents_fit(extents, rank, type, at);  // Even if the strides make its elements repeat.
  if (std::any_of(extents, extents + rank, [](count n) { return n.bits == 0; }))
    return describe_borrowed(name, first, 0, type, at);

  std::size_t before = 0;
  std::size_t reach = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (extents[axis].bits == 1) continue;
    const std::size_t steps = extents[axis].bits - 1;
    const std::size_t along =
        steps * checked_size(magnitude(strides[axis]), {steps * type.bytes, type.signature}, at);
    reach = checked_size(reach + along, type, at);
    if (strides[axis].negative) before += along;
  }
  if (first == nullptr) return 0;
  const auto* const lowest = reinterpret_cast<const std::byte*>(address_of(first) - before * type.bytes);
  return describe_reach(name, lowest, bytes_of(first), reach, type, at);
}

origin track_borrowed(label name, void* first, std::size_t n, element type, const stream_ref& on, site at) {
  return public_call({"borrow", at}, [&]() -> origin {
    shared_stream::expect_alive(on, at);
    if (!tracking_is_on()) return {};
    const cudaPointerAttributes found = locate(first);
    if (found.type != cudaMemoryTypeDevice || work_stream(on.get()).captured()) return {};
    const device_scope scope(found.device);
    wait_for_device_sparing_captures(at);  // The memory's last tenant may still be using it.

    // The shadow counts whole words.
    const std::size_t head = address_of(first) % word_bytes;
    buffer_info info = describe(name, n, type, at);
    info.data = bytes_of(first) - head;
    info.pitch = head + n * type.bytes;

    auto& names = forever<borrowed_names>();
    const std::lock_guard lock(names.mutex);
    record*& latest = names.tracked[borrowed_names::key_of(info)];
    if (latest != nullptr) release_record(*latest, at);
    latest = nullptr;
    const opened fresh = open_record(std::move(info), {obtain::borrow}, at);
    latest = &fresh.entry;
    return fresh.views;
  });
}

void throw_bad_symbol(cudaError_t status, site at) {
  if (status == cudaErrorInvalidSymbol) raise(report_bad_symbol(), at);
  throw_status(status, "symbol", at);
}

}  // namespace cuguard::detail

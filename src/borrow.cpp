#include "faults.hpp"
#include "lasting_text.hpp"
#include "mailbox.hpp"
#include "memory_space.hpp"
#include "os.hpp"
#include "records.hpp"
#include "written.hpp"

#include <cuguard/borrow.hpp>

#include <map>
#include <tuple>

namespace cuguard::detail {
namespace {

/// A borrowed view never says when it is done with, so its record stays. All that one line borrows under one
/// name share a record, and past this many a view goes without a name.
constexpr std::size_t most_names = 65536;

struct borrowed_names {
  using line_and_name = std::tuple<int, const char*, std::string>;

  static line_and_name key_of(const buffer_facts& facts) {
    return {facts.allocated.line, facts.allocated.file, facts.name};
  }

  std::mutex mutex;
  std::map<line_and_name, record*> named;
  std::map<line_and_name, record*> tracked;  // The last unwritten memory of each.
};

buffer_facts describe(label name, std::size_t n, element type, site at) {
  buffer_facts borrowed;
  borrowed.name = name.text;
  borrowed.borrowed = true;
  borrowed.type = type;
  borrowed.cols = n;
  borrowed.allocated = lasting(at);
  return borrowed;
}

record_id record_for(buffer_facts facts, bool verified) {
  auto& names = forever<borrowed_names>();
  const std::lock_guard lock(names.mutex);
  auto key = borrowed_names::key_of(facts);
  auto found = names.named.find(key);
  if (found == names.named.end()) {
    if (names.named.size() == most_names) return 0;
    record& entry = reserve_record();
    publish_record(entry, std::move(facts));
    found = names.named.emplace(std::move(key), &entry).first;
  }
  if (!verified) {
    const records_lock records;
    found->second->unverified = true;
  }
  return found->second->id;
}

}  // namespace

record_id describe_borrowed(label name, const volatile void* first, std::size_t n, element type, bool checked,
                            site at) {
  const call_site call{"borrow", at};
  const auto facts = [&] { return describe(name, n, type, at); };

  const std::byte* const data = bytes_of(first);
  const auto is_unknown = [&](const std::byte* p) {
    return locate(p, call).type == cudaMemoryTypeUnregistered;
  };
  const bool verified = n == 0 || !is_unknown(data + n * type.bytes - 1) || device_can_use_pageable_memory();
  if (!verified) {
    if (!is_unknown(data)) raise(report_borrowed_too_much(facts()), at);
    // Freed memory looks the same. The call that uses the view knows its stream, and can tell them apart.
    if (!may_await_its_graph(data))
      raise(report_device_view_of_host({"the pointer", "borrow"}, data, facts(), os::can_read(data)), at);
  }
  if (!checked) return 0;
  connected_context(call);  // This may be the library's only call before a `<<<>>>`.
  return record_for(facts(), verified);
}

origin track_borrowed(label name, void* first, std::size_t n, element type, const stream_ref& on, site at) {
  const call_site call{"borrow", at};
  shared_stream::expect_alive(on, at);
  const cudaPointerAttributes found = locate(first, call);
  if (found.type != cudaMemoryTypeDevice || is_capturing(on.get())) return {};
  const device_scope scope(found.device);
  wait_for_device_sparing_captures(call);  // The memory's last tenant may still be using it.

  // The shadow counts whole words.
  const std::size_t head = address_of(first) % word_bytes;
  buffer_facts facts = describe(name, n, type, at);
  facts.data = bytes_of(first) - head;
  facts.pitch = head + n * type.bytes;
  facts.device = found.device;

  auto& names = forever<borrowed_names>();
  const std::lock_guard lock(names.mutex);
  record*& latest = names.tracked[borrowed_names::key_of(facts)];
  if (latest != nullptr) {
    stop_tracking(*latest, call);
    end_record(*latest, ending::released, at);
    retire_record(*std::exchange(latest, nullptr));
  }
  record& entry = reserve_record();
  entry.checked = true;
  entry.home = &connected_context(call);
  entry.made_in_capture = false;
  try {
    start_tracking(entry, facts, call);
  } catch (...) {
    succeeded(cudaFree(std::exchange(entry.shadow, nullptr)));
    retire_record(entry);
    throw;
  }
  publish_record(entry, std::move(facts));
  latest = &entry;
  const records_lock records;
  return {entry.id, entry.device_state, shadow_bias(entry)};
}

void throw_bad_symbol(cudaError_t status, site at) {
  if (status == cudaErrorInvalidSymbol) raise(report_bad_symbol(), at);
  throw_status(status, "symbol", at);
}

}  // namespace cuguard::detail

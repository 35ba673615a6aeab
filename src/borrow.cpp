#include "mailbox.hpp"
#include "memory_space.hpp"
#include "records.hpp"

#include <cuguard/borrow.hpp>

#include <map>
#include <tuple>

namespace cuguard::detail {
namespace {

/// A borrowed view never says when it is done with, so its record stays. All that one line borrows under one
/// name share a record, and past this many a view goes without a name.
constexpr std::size_t most_names = 65536;

struct borrowed_names {
  std::mutex mutex;
  std::map<std::tuple<int, const char*, std::string>, record_id> ids;
};

record_id record_for(buffer_facts facts) {
  auto& names = forever<borrowed_names>();
  const std::lock_guard lock(names.mutex);
  std::tuple key(facts.allocated.line, facts.allocated.file, facts.name);
  if (const auto found = names.ids.find(key); found != names.ids.end()) return found->second;
  if (names.ids.size() == most_names) return 0;

  record& entry = reserve_record();
  publish_record(entry, std::move(facts));
  return names.ids[std::move(key)] = entry.id;
}

}  // namespace

record_id describe_borrowed(label name, const volatile void* first, std::size_t n, element type, bool checked,
                            site at) {
  const call_site call{"borrow", at};
  const auto facts = [&] {
    buffer_facts borrowed;
    borrowed.name = name.text;
    borrowed.borrowed = true;
    borrowed.type = type;
    borrowed.cols = n;
    borrowed.allocated = at;
    return borrowed;
  };

  const std::byte* const data = bytes_of(first);
  const auto is_unknown = [&](const std::byte* p) {
    return locate(p, call).type == cudaMemoryTypeUnregistered;
  };
  if (n != 0 && is_unknown(data + n * type.bytes - 1) && !device_can_use_pageable_memory()) {
    if (!is_unknown(data)) raise(report_borrowed_too_much(facts()), at);
    raise(report_device_view_of_host({"the pointer", "borrow"}, data, facts(), host_can_read(data)), at);
  }
  if (!checked) return 0;
  connected_context(call);  // This may be the library's only call before a `<<<>>>`.
  return record_for(facts());
}

void throw_bad_symbol(cudaError_t status, site at) {
  if (status == cudaErrorInvalidSymbol) raise(report_bad_symbol(), at);
  throw_status(status, "symbol", at);
}

}  // namespace cuguard::detail

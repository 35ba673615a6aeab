#include "records.hpp"

#include <deque>

namespace cuguard::detail {
namespace {

/// How many ended allocations keep their names.
constexpr std::size_t history_length = 4096;

struct record_table {
  struct slot {
    record entry;
    bool published = false;
  };

  std::mutex mutex;
  std::deque<slot> slots;
  std::deque<slot*> ended;

  slot& of(const record& entry) { return slots[entry.id >> 32]; }
};

}  // namespace

record& reserve_record() {
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  record_table::slot* slot = nullptr;
  if (table.ended.size() > history_length) {
    slot = table.ended.front();
    table.ended.pop_front();
  } else {
    const record_id first = record_id{table.slots.size()} << 32;
    slot = &table.slots.emplace_back();
    slot->entry.id = first;
  }
  slot->published = false;
  slot->entry.id += 2;
  return slot->entry;
}

void publish_record(record& entry, buffer_facts facts) {
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  entry.facts = std::move(facts);
  table.of(entry).published = true;
}

void end_record(record& entry, ending how, site at) noexcept {
  entry.keeps_alive.reset();
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  entry.facts.end = how;
  entry.facts.ended = at;
  table.ended.push_back(&table.of(entry));
}

std::optional<buffer_facts> find_buffer(record_id id) {
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  if (id >> 32 >= table.slots.size()) return std::nullopt;
  const auto& slot = table.slots[id >> 32];
  return slot.published && slot.entry.id == id ? std::optional(slot.entry.facts) : std::nullopt;
}

}  // namespace cuguard::detail

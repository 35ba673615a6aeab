#include "records/allocations.hpp"

#include "cuda/forever.hpp"
#include "records/lasting_text.hpp"
#include "records/source_files.hpp"

#include <cuguard/detail/bounds.hpp>

#include <algorithm>
#include <deque>
#include <random>

namespace cuguard::detail {

/// Lets gdb/cuguard_printers.py find the records without debug information. It reads these as 64-bit words.
struct debugger_index {
  const record* const* slots;
  std::uint64_t count;
  // Offsets within a record.
  std::uint64_t id, name, data, rows, pitch, cols, element_bytes, end, borrowed, published;
  // The one ending after which views stay valid.
  std::uint64_t released;
};

extern "C" {
[[gnu::used]] debugger_index cuguard_debugger_index{};
}

namespace {

/// How many ended allocations keep their names.
constexpr std::size_t history_length = 4096;
/// Views of released memory stay valid, but only until the slot is reused.
constexpr std::size_t released_length = 65536;

// An id has 24 bits each for its slot and its generation. The rest, but for the two of `in_kernel_bits`, is
// drawn at random, to tell this copy of the library from one in another shared library.
constexpr record_id field = (1U << 24) - 1;
constexpr record_id copy_bits = ~(field << 32 | field | in_kernel_bits);

struct record_table {
  std::mutex mutex;
  const record_id this_copy = std::mt19937_64(reinterpret_cast<std::uintptr_t>(this))() & copy_bits;
  std::deque<record> slots;
  std::deque<record*> retired;
  std::deque<record*> released;
  std::size_t device_bytes = 0;
  std::size_t peak_device_bytes = 0;

  record* slot(record_id id) {
    return id != 0 && (id & ~(field << 32 | field)) == this_copy && slot_of(id) < slots.size()
               ? &slots[slot_of(id)]
               : nullptr;
  }

  /// The slot that has been retired longest, unless its free is still queued in some stream.
  record* take_retired(std::unique_lock<std::mutex>& lock) {
    if (retired.size() <= history_length) return nullptr;
    record* const oldest = retired.front();
    retired.pop_front();
    // The next one has long left the cache.
    for (std::size_t line = 0; line < sizeof(record); line += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(retired.front()) + line, 1);
    if (oldest->reusable_after == nullptr) return oldest;

    lock.unlock();
    const bool is_free = oldest->reusable_after->passed();
    lock.lock();
    if (!is_free) retired.push_back(oldest);
    return is_free ? oldest : nullptr;
  }
};

std::size_t bytes_on_device(const buffer_info& info) {
  return info.borrowed || info.is_on_host() ? 0 : info.bytes();
}

/// For the first use of a slot, under the lock of the table.
void index_for_debugger(const record& entry) {
  struct indexed_records : std::vector<const record*> {};
  auto& slots = forever<indexed_records>();
  slots.resize(slot_of(entry.id) + 1);
  slots.back() = &entry;

  const auto offset = [&](const auto& member) { return address_of(&member) - address_of(&entry); };
  const buffer_info& info = entry.info;
  cuguard_debugger_index = {slots.data(),
                            slots.size(),
                            offset(entry.id),
                            offset(info.name),
                            offset(info.data),
                            offset(info.rows),
                            offset(info.pitch),
                            offset(info.cols),
                            offset(info.type.bytes),
                            offset(info.end),
                            offset(info.borrowed),
                            offset(entry.published),
                            static_cast<std::uint64_t>(ending::released)};
}

}  // namespace

std::size_t slot_of(record_id id) noexcept { return id >> 32 & field; }

record& reserve_record() {
  auto& table = forever<record_table>();
  std::unique_lock lock(table.mutex);
  record* entry = table.take_retired(lock);
  if (entry == nullptr) {
    if (table.slots.size() > field) throw std::bad_alloc();
    entry = &table.slots.emplace_back();
    entry->id = table.this_copy | record_id{table.slots.size() - 1} << 32;
    index_for_debugger(*entry);
  }
  // Keys are even, which leaves the odd numbers around them for the states.
  entry->id += 2;
  entry->published = false;
  entry->home = nullptr;
  entry->on = {};
  entry->obtained = obtain::allocate;
  entry->use = purpose::general;
  entry->holds = contents::unknown;
  entry->owns_memory = true;
  entry->resource = nullptr;
  entry->adopted = entry->unverified = entry->made_in_capture = false;
  entry->reusable_after = nullptr;
  entry->set_host_state(key_of(entry->id));
  return *entry;
}

void publish_record(record& entry) noexcept {
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  entry.info.allocated = lasting(entry.info.allocated);
  entry.info.type = lasting(entry.info.type);
  entry.published = true;
  entry.holds = contents::unknown;
  table.device_bytes += bytes_on_device(entry.info);
  // The record that it inherits from is about to end.
  if (entry.obtained != obtain::inherit)
    table.peak_device_bytes = std::max(table.peak_device_bytes, table.device_bytes);
}

void set_size(record& entry, std::size_t size) noexcept {
  const records_lock records;
  entry.info.cols = size;
}

void end_record(record& entry, ending how, site at) noexcept {
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  entry.info.end = how;
  entry.info.ended = lasting(at);
  table.device_bytes -= bytes_on_device(entry.info);
  if (how != ending::released) entry.set_host_state(key_of(entry.id) + 1);
}

void retire_record(record& entry) noexcept try {
  entry.keeps_alive = nullptr;
  auto& table = forever<record_table>();
  const std::lock_guard lock(table.mutex);
  if ((entry.id & field) + 2 > field) return;  // Out of generations.

  if (checks_are_on() && entry.info.end == ending::released) {
    table.released.push_back(&entry);
    if (table.released.size() <= released_length) return;
    table.retired.push_back(table.released.front());
    table.released.pop_front();
  } else {
    table.retired.push_back(&entry);
  }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): its slot is only never reused.
}

records_lock::records_lock() : lock_(forever<record_table>().mutex) {}

record* records_lock::find(record_id id) const {
  record* const entry = forever<record_table>().slot(id);
  return entry != nullptr && entry->published && entry->id == id ? entry : nullptr;
}

record* records_lock::find_live(record_id id) const {
  record* const entry = find(id);
  return entry != nullptr && entry->info.end == ending::none && entry->home != nullptr ? entry : nullptr;
}

bool records_lock::was_reused(record_id id) const {
  const record* const entry = forever<record_table>().slot(id);
  return entry != nullptr && entry->id > id;
}

std::vector<record*> records_lock::live() const {
  std::vector<record*> entries;
  for (record& entry : forever<record_table>().slots) {
    if (find_live(entry.id) != nullptr && !entry.home->was_reset) entries.push_back(&entry);
  }
  return entries;
}

std::size_t records_lock::peak_device_bytes() const { return forever<record_table>().peak_device_bytes; }

std::optional<buffer_info> find_buffer(record_id id) {
  const records_lock records;
  const record* const entry = records.find(id);
  return entry != nullptr ? std::optional(entry->info) : std::nullopt;
}

std::vector<buffer_info> live_buffers() {
  for (context_state* c = newest_state(); c != nullptr; c = c->older) c->alive();  // Notices a reset.
  std::vector<buffer_info> buffers;
  {
    const records_lock records;
    for (const record* entry : records.live()) {
      if (!entry->info.borrowed) buffers.push_back(entry->info);
    }
  }
  std::sort(buffers.begin(), buffers.end(),
            [](const auto& a, const auto& b) { return a.bytes() > b.bytes(); });
  return buffers;
}

}  // namespace cuguard::detail

// Reads elements for printing and comparing. It goes around the checks, so looking at memory neither raises a
// warning nor changes a later one.
#include "api/call.hpp"
#include "api/wait.hpp"
#include "checks/liveness.hpp"
#include "checks/shadow.hpp"
#include "cuda/os.hpp"
#include "memory/pinned.hpp"
#include "report/phrases.hpp"

#include <cuguard/detail/snapshot.hpp>

#include <cstring>

namespace cuguard::detail {
namespace {

/// NumPy's threshold.
constexpr std::size_t most_unabridged = 1000;
/// Skipping a gap of this many bytes is not worth a copy of its own.
constexpr std::size_t cheap_gap = 256;

/// The owner's allocation that holds the elements.
struct holder {
  record_id id;
  buffer_info info;
  context_state* home;
};

/// A release view carries no id, so its allocation is found by its address.
std::optional<holder> find_holder(const region& memory) {
  const records_lock records;
  if (memory.id != 0) {
    const record* const entry = records.find(memory.id);
    return entry != nullptr ? std::optional(holder{entry->id, entry->info, entry->home}) : std::nullopt;
  }
  for (const record* entry : records.live()) {
    if (!entry->info.borrowed &&
        address_of(memory.data) - address_of(entry->info.data) < entry->info.bytes_in_use())
      return holder{entry->id, entry->info, entry->home};
  }
  return std::nullopt;
}

bool is_stale(record_id id) {
  try {
    expect_live(id, "the view", {});
    return false;
  } catch (const error&) {
    return true;
  }
}

/// What can be told without asking the device.
std::string reason_for_absence(const array_description& array) {
  const region& memory = array.memory;
  if (memory.owner != nullptr && !memory.owner->allocated())
    return memory.owner->why_empty().cause == vacancy::moved ? "unallocated (moved from)" : "unallocated";
  if (memory.owner == nullptr && memory.data == nullptr && memory.id == 0) return "null";
  if (is_stale(memory.id)) return "stale";
  if (array.stray_index) return cat("out of bounds at index ", *array.stray_index);
  if (array.axes.empty()) return cat("at ", static_cast<const void*>(memory.data));
  return "";
}

std::string heading_of(const array_description& array, const std::optional<holder>& held) {
  std::string text = held && !held->info.name.empty() ? in_quotes(held->info.name) + " (" : "(";
  for (const auto& axis : array.axes) text += cat(axis.extent, " x ");
  return text + type_name(array.type) + ')';
}

/// Adjacent bytes.
struct byte_run {
  std::uintptr_t first;
  std::size_t bytes;

  std::uintptr_t end() const { return first + bytes; }
};

/// Adds the elements that `shown` keeps of the part that starts at `first`, in row-major order.
void list_runs(std::vector<byte_run>& runs, const array_description& array, const snapshot& shown,
               std::size_t axis, std::uintptr_t first) {
  if (axis == array.axes.size()) {
    if (runs.empty() || runs.back().end() != first) runs.push_back({first, 0});
    runs.back().bytes += array.type.bytes;
    return;
  }
  const auto [extent, stride] = array.axes[axis];
  for (std::size_t i = 0; i < extent; ++i) {
    if (i == snapshot::edge && shown.skips_middle_of(axis)) i = extent - snapshot::edge;
    list_runs(runs, array, shown, axis + 1, first + i * static_cast<std::uintptr_t>(stride));
  }
}

byte_run covering(const std::vector<byte_run>& runs) {
  std::uintptr_t first = UINTPTR_MAX;
  std::uintptr_t end = 0;
  for (const byte_run& run : runs) {
    first = std::min(first, run.first);
    end = std::max(end, run.end());
  }
  return {first, end - first};
}

/// A copy of some bytes, and which of their words nothing wrote.
class fetched_bytes {
 public:
  /// `copier` is null for memory that the host can read.
  fetched_bytes(byte_run range, context_state* copier, const std::optional<shadow>& history) {
    if (history) {
      const std::size_t head = range.first % word_bytes;
      range = {range.first - head, words_in(head + range.bytes) * word_bytes};
    }
    first_ = range.first;
    bytes_.resize(range.bytes);
    const auto* const source = reinterpret_cast<const std::byte*>(first_);
    if (copier != nullptr) {
      check_cuda(copier->copy_now(bytes_.data(), source, bytes_.size()));
    } else {
      std::memcpy(bytes_.data(), source, bytes_.size());
    }
    if (history) find_unwritten_words(*history, history->offset_of(source));
  }

  void append_to(snapshot& taken, byte_run run) const {
    const std::size_t start = run.first - first_;
    taken.bytes.insert(taken.bytes.end(), bytes_.data() + start, bytes_.data() + start + run.bytes);
    for (std::size_t offset = start; offset < start + run.bytes; offset += taken.element_bytes)
      taken.unwritten.push_back(is_unwritten(offset, offset + taken.element_bytes));
  }

 private:
  // The rule is that of checks/shadow.hpp.
  void find_unwritten_words(const shadow& history, std::size_t start) {
    const auto [exposed, transferred] = [&] {
      const records_lock records;
      return std::pair(history.state(records).exposed, history.state(records).transferred);
    }();
    std::vector<unsigned char> marks(bytes_.size() / word_bytes);
    if (!exposed) check_cuda(history.home().copy_now(marks.data(), history.mark_at(start), marks.size()));
    for (std::size_t w = 0; w < marks.size(); ++w) {
      const std::size_t offset = w * word_bytes;
      unwritten_words_.push_back(marks[w] == 0 && std::memcmp(&bytes_[offset], &poison, word_bytes) == 0 &&
                                 !transferred.contains(start + offset, start + offset + 1));
    }
  }

  bool is_unwritten(std::size_t begin, std::size_t end) const {
    if (unwritten_words_.empty()) return false;
    std::size_t w = begin / word_bytes;
    while (w < words_in(end) && unwritten_words_[w]) ++w;
    return w == words_in(end);
  }

  std::uintptr_t first_ = 0;
  std::vector<std::byte> bytes_;
  std::vector<bool> unwritten_words_;
};

void fetch_runs(snapshot& taken, const std::vector<byte_run>& runs, context_state* copier, record_id id) {
  const std::optional<shadow> history = shadow::poisoned(id);
  std::size_t wanted = 0;
  for (const byte_run& run : runs) wanted += run.bytes;
  const byte_run all = covering(runs);
  if (copier != nullptr && !taken.abridged && all.bytes <= wanted + runs.size() * cheap_gap) {
    const fetched_bytes fetched(all, copier, history);
    for (const byte_run& run : runs) fetched.append_to(taken, run);
  } else {
    for (const byte_run& run : runs) fetched_bytes(run, copier, history).append_to(taken, run);
  }
}

/// What the runtime knows of the memory. Asking about the host's does not start CUDA.
cudaPointerAttributes attributes_of(const region& memory, std::uintptr_t address) {
  if (!memory.on_device && (memory.surely_on_host || !cuda_has_started())) return {};
  return locate(reinterpret_cast<const void*>(address));
}

/// A view may point anywhere: in release it may have outlived its buffer, for one.
bool can_be_read(const region& memory, std::uintptr_t address) {
  if (memory.surely_on_host) return true;
  const cudaMemoryType type = attributes_of(memory, address).type;
  if (type != cudaMemoryTypeUnregistered) return memory.on_device || type != cudaMemoryTypeDevice;
  const bool is_readable = os::can_read(reinterpret_cast<const void*>(address));
  if (memory.on_device) return is_readable && device_can_use_pageable_memory();
  return is_readable || !os::can_read(&address);  // A sandbox may refuse to say.
}

void fetch_elements(snapshot& taken, const array_description& array, const std::optional<holder>& held,
                    site at) {
  const region& memory = array.memory;
  const record_id id = held ? held->id : 0;
  std::vector<byte_run> runs;
  list_runs(runs, array, taken, 0, address_of(memory.data));
  const byte_run all = covering(runs);
  if (!can_be_read(memory, all.first) || !can_be_read(memory, all.end() - 1)) {
    taken.absence = cat("not in ", memory.on_device ? "device" : "host", " memory, at ",
                        static_cast<const void*>(memory.data));
    return;
  }

  const cudaPointerAttributes found = attributes_of(memory, all.first);
  if (!memory.on_device && found.type == cudaMemoryTypeUnregistered)
    return fetch_runs(taken, runs, nullptr, 0);

  const bool has_home = held && held->home != nullptr && held->home->alive();
  const context_scope in_home = has_home ? held->home->enter() : context_scope(nullptr);
  const device_scope on_device(!has_home && found.type == cudaMemoryTypeDevice ? std::optional(found.device)
                                                                               : std::nullopt);
  wait_for_device_sparing_captures(at);
  if (held && held->info.is_on_host()) check_cuda(wait_for_pinned(held->info.data));  // On other devices.
  fetch_runs(taken, runs, memory.on_device ? &current_state() : nullptr, id);
}

}  // namespace

snapshot take_snapshot(array_description array, selection wanted, const char* call, site at) {
  const std::optional<holder> held = find_holder(array.memory);
  if (array.axes.empty() && held) {
    const std::size_t rest =
        address_of(held->info.data) + held->info.bytes_in_use() - address_of(array.memory.data);
    array.axes = {{rest / array.type.bytes, static_cast<std::ptrdiff_t>(array.type.bytes)}};
  }

  snapshot taken;
  taken.heading = heading_of(array, held);
  taken.absence = reason_for_absence(array);
  taken.element_bytes = array.type.bytes;
  std::size_t size = 1;  // Only up to just above the threshold, so that it cannot overflow.
  for (const auto& axis : array.axes) {
    taken.extents.push_back(axis.extent);
    size = std::min(size * std::min(axis.extent, most_unabridged + 1), most_unabridged + 1);
  }
  taken.abridged = wanted == selection::abridged && size > most_unabridged;
  if (!taken.absence.empty() || size == 0) return taken;

  const auto fetch = [&] { fetch_elements(taken, array, held, at); };
  if (array.memory.on_device || cuda_has_started()) {
    public_call({call, at}, fetch);
  } else {
    fetch();  // Host memory can be printed on a machine with no driver.
  }
  return taken;
}

}  // namespace cuguard::detail

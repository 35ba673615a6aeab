#include "mailbox.hpp"

#include "attribution.hpp"
#include "os.hpp"
#include "settings.hpp"
#include "source_files.hpp"
#include "watchdog.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace cuguard::detail {
namespace {

struct connection_lock : std::mutex {};
struct collection_lock : std::timed_mutex {};
struct notes_lock : std::mutex {};  // Unlike the above, never held across a call that could hang.

std::uint32_t read(const std::uint32_t& flag) { return __atomic_load_n(&flag, __ATOMIC_ACQUIRE); }
bool is_set(const std::uint32_t& flag) { return read(flag) != 0; }
bool clear(std::uint32_t& flag) { return __atomic_exchange_n(&flag, 0, __ATOMIC_ACQ_REL) != 0; }

/// A copy that went missing would lose a fault, repeat one, or keep a slot taken for good.
template <class T>
bool transfer(context& c, T* to, const T* from) {
  return c.exists() && insist([&] { return c.copy_now(to, from, sizeof(T)); });
}

/// Nothing while the slot is empty, or some of its note has yet to land.
template <unsigned Slots>
std::optional<fault_note> whole_note(const basic_mailbox<Slots>& box, unsigned slot) {
  const std::uint32_t seal = read(box.seals[slot]);
  if (seal == 0) return std::nullopt;
  const fault_note note = box.notes[slot];
  return seal_of(note) == seal ? std::optional(note) : std::nullopt;
}

/// Adds a note, with what the other failing threads left in its claim, to the failures of its grid.
void add_fault(std::vector<failed_launch>& failures, context& c, const fault_note& note,
               const fault_claim& claim) {
  arrived_fault fault;
  fault.note = note;
  fault.threads = claim.threads;
  fault.least_index =
      static_cast<std::ptrdiff_t>(claim.threads != 0 ? ~claim.least_index - fault_claim::bias : note.index);
  fault.greatest_index =
      static_cast<std::ptrdiff_t>(claim.threads != 0 ? claim.greatest_index - fault_claim::bias : note.index);
  constexpr word half = 0xFFFFFFFFU;
  if (claim.lowest[0] != 0 && claim.lowest[0] >> 32 == claim.lowest[1] >> 32) {
    fault.note.rank = ~claim.lowest[0] >> 32;
    fault.note.index = (claim.lowest[1] & half) << 32 | (claim.lowest[0] & half);
  }

  auto failure = std::find_if(failures.begin(), failures.end(),
                              [&](const failed_launch& f) { return f.home == &c && f.grid() == note.grid; });
  if (failure == failures.end()) failure = failures.insert(failure, {&c, c.device, {}, false, {}, {}});
  failure->more_lines |= claim.more_lines != 0;
  failure->faults.push_back(std::move(fault));
}

/// Returns whether some faults found no slot.
bool empty_mailbox(context& c, collection when, std::vector<failed_launch>& failures) {
  static constexpr fault_claim vacant{};
  mailbox* const box = c.readable_box();
  if (box == nullptr) return false;
  for (unsigned slot = 0; slot < mailbox_slots; ++slot) {
    const std::optional<fault_note> note = whole_note(*box, slot);
    if (!note) continue;
    fault_claim claim{};
    const bool reachable = when != collection::from_host_memory && transfer(c, &claim, c.route.claims + slot);
    add_fault(failures, c, *note, claim);
    {
      const std::lock_guard lock(forever<notes_lock>());
      clear(box->seals[slot]);
    }
    if (reachable) transfer(c, c.route.claims + slot, &vacant);
  }
  return is_set(box->overflowed) && clear(box->overflowed);
}

/// The same for the spare slots of files whose kernels may have run before they were connected.
bool sweep_ports(context& c, collection when, std::vector<failed_launch>& failures) {
  std::unique_lock lock(c.mutex);
  if (c.unswept_ports.empty()) return false;
  const auto ports = when == collection::after_wait ? std::exchange(c.unswept_ports, {}) : c.unswept_ports;
  lock.unlock();

  static constexpr std::uint32_t taken = 0;
  bool overflowed = false;
  const auto port = std::make_unique<fault_port>();
  for (const kernel_file& file : kernel_files()) {
    const auto found = ports.find(file.number);
    if (found == ports.end() || !transfer(c, port.get(), found->second)) continue;
    auto& spare = found->second->spare;
    for (unsigned slot = 0; slot < slots_per_grid; ++slot) {
      const std::optional<fault_note> note = whole_note(port->spare, slot);
      if (!note) continue;
      add_fault(failures, c, *note, port->spare_claims[slot]);
      transfer(c, &spare.seals[slot], &taken);
    }
    if (port->spare.overflowed != 0) overflowed = transfer(c, &spare.overflowed, &taken);
  }
  return overflowed;
}

void connect(context& c, const call_site& call) {
  const relaxed_capture relaxed;
  const std::lock_guard lock(forever<connection_lock>());
  if (c.route.claims == nullptr) {
    c.route.traps = settings::traps_on_fault();
    check(cudaHostGetDevicePointer(reinterpret_cast<void**>(&c.route.box), c.box, 0), call);
    check(c.allocate_zeroed(reinterpret_cast<void**>(&c.route.claims), mailbox_slots * sizeof(fault_claim)),
          call);
  }

  const unsigned loaded = kernel_files_loaded();
  bool complete = true;
  for (const kernel_file& file : kernel_files()) {
    if (file.number < c.files_connected) continue;
    void* port = nullptr;
    const cudaError_t status = file.find_port(&port);
    // A global buffer can be constructed before the runtime has heard of every file; the next call tries
    // again.
    const bool too_early = status == cudaErrorInvalidSymbol;
    // A file with no code for this GPU runs no kernel that could fail.
    if (too_early || status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
      succeeded(status);
      complete = complete && !too_early;
      continue;
    }
    check(status, call);
    check(c.copy_now(port, &c.route, sizeof c.route), call);
    const std::lock_guard ports_lock(c.mutex);
    c.unswept_ports[file.number] = static_cast<fault_port*>(port);
  }
  if (complete) c.files_connected = loaded;

  const std::lock_guard collecting(forever<collection_lock>());
  std::vector<failed_launch> early;
  const bool overflowed = sweep_ports(c, collection::while_running, early);
  queue_kernel_faults(std::move(early), overflowed, collection::while_running);
}

}  // namespace

context& connected_context(const call_site& call) {
  context& c = current_context(call);
  if (c.files_connected != kernel_files_loaded() && c.alive()) connect(c, call);
  if (c.files_connected != 0) start_watchdog();
  warn_of_mixed_modes(call.at);
  return c;
}

bool mail_has_arrived() noexcept {
  if (!any_file_is_checked()) return false;
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    const mailbox* const box = c->readable_box();
    if (box != nullptr && std::any_of(std::begin(box->seals), std::end(box->seals), is_set)) return true;
  }
  return false;
}

void collect_faults(collection when) {
  if (!any_file_is_checked()) return;
  std::unique_lock lock(forever<collection_lock>(), std::defer_lock);
  if (when != collection::from_host_memory) {
    lock.lock();
  } else if (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(200))) {
    return;  // Whoever has the lock is collecting.
  }
  std::vector<failed_launch> failures;
  bool overflowed = false;
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    overflowed |= empty_mailbox(*c, when, failures);
    if (when == collection::after_wait) overflowed |= sweep_ports(*c, when, failures);
  }
  queue_kernel_faults(std::move(failures), overflowed, when);
}

std::vector<failed_launch> peek_faults() {
  std::vector<failed_launch> failures;
  const std::lock_guard lock(forever<notes_lock>());
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    const mailbox* const box = c->readable_box();
    for (unsigned slot = 0; box != nullptr && slot < mailbox_slots; ++slot) {
      if (const auto note = whole_note(*box, slot)) add_fault(failures, *c, *note, {});
    }
  }
  for (failed_launch& failure : failures) attribute(failure);
  return failures;
}

void forget_mail() noexcept {
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    if (c->box == &c->own_box && os::can_read(c->box)) {
      std::memset(c->box->seals, 0, sizeof c->box->seals);
    } else if (!runs_on_emulator()) {
      c->box = nullptr;  // The driver's memory is shared with the parent, or is not there at all.
    }
  }
}

}  // namespace cuguard::detail

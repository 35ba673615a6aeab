#include "mailbox.hpp"

#include "attribution.hpp"
#include "source_files.hpp"
#include "watchdog.hpp"

#include <algorithm>

namespace cuguard::detail {
namespace {

struct collection_lock : std::mutex {};
struct notes_lock : std::mutex {};  // Unlike the above, never held across a call that could hang.

bool is_set(const std::uint32_t& flag) { return __atomic_load_n(&flag, __ATOMIC_ACQUIRE) != 0; }
bool clear(std::uint32_t& flag) { return __atomic_exchange_n(&flag, 0, __ATOMIC_ACQ_REL) != 0; }

/// A copy that went missing would lose a fault, repeat one, or keep a slot taken for good.
template <class T>
bool transfer(context& c, T* to, const T* from) {
  return insist([&] { return c.copy_now(to, from, sizeof(T)); });
}

/// Adds what the other failing threads left in the claim.
arrived_fault merge(const fault_note& note, const fault_claim& claim, int device) {
  arrived_fault fault;
  fault.note = note;
  fault.device = device;
  fault.threads = claim.threads;
  constexpr word half = 0xFFFFFFFFU;
  if (claim.lowest[0] != 0 && claim.lowest[0] >> 32 == claim.lowest[1] >> 32) {
    fault.note.rank = ~claim.lowest[0] >> 32;
    fault.note.index = (claim.lowest[1] & half) << 32 | (claim.lowest[0] & half);
  }
  return fault;
}

void empty_mailbox(context& c, std::vector<arrived_fault>& faults) {
  static constexpr fault_claim vacant{};
  for (unsigned slot = 0; slot < mailbox_slots; ++slot) {
    if (!is_set(c.box.ready[slot])) continue;
    // This round trip also gives the note, which was written with no fence, ample time to land.
    fault_claim claim{};
    const bool reachable = c.alive() && transfer(c, &claim, c.route.claims + slot);
    {
      const std::lock_guard lock(forever<notes_lock>());
      faults.push_back(merge(c.box.notes[slot], claim, c.device));
      clear(c.box.ready[slot]);
    }
    if (reachable) transfer(c, c.route.claims + slot, &vacant);
  }
}

/// Looks at the spare slots of files whose kernels may have run before they were connected.
void sweep_ports(context& c, std::vector<arrived_fault>& faults) {
  for (fault_port* address : c.unswept_ports) {
    fault_port port{};
    if (!c.alive() || !transfer(c, &port, address) || port.spare_ready == 0) continue;
    faults.push_back(merge(port.spare_note, port.spare_claim, c.device));
    const std::uint32_t taken = 0;
    transfer(c, &address->spare_ready, &taken);
  }
}

void connect(context& c, const call_site& call) {
  const relaxed_capture relaxed;
  const std::lock_guard lock(forever<collection_lock>());
  if (c.route.claims == nullptr) {
    check(cudaHostGetDevicePointer(reinterpret_cast<void**>(&c.route.box), &c.box, 0), call);
    check(c.allocate_zeroed(reinterpret_cast<void**>(&c.route.claims), mailbox_slots * sizeof(fault_claim)),
          call);
    start_watchdog();
  }

  const unsigned loaded = kernel_files_loaded();
  bool complete = true;
  for (const source_file::port_finder find_port : port_finders(c.files_connected)) {
    void* port = nullptr;
    const cudaError_t status = find_port(&port);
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
    c.unswept_ports.insert(static_cast<fault_port*>(port));
  }
  if (complete) c.files_connected = loaded;

  std::vector<arrived_fault> early;
  sweep_ports(c, early);
  queue_kernel_faults(std::move(early), false, collection::while_running);
}

}  // namespace

context& connected_context(const call_site& call) {
  context& c = current_context(call);
  if (c.files_connected != kernel_files_loaded() && c.alive()) connect(c, call);
  warn_of_mixed_modes(call.at);
  return c;
}

bool mail_has_arrived() noexcept {
  if (!any_file_is_checked()) return false;
  for (const context* c = newest_context(); c != nullptr; c = c->older) {
    if (std::any_of(std::begin(c->box.ready), std::end(c->box.ready), is_set)) return true;
  }
  return false;
}

void collect_faults(collection when) {
  if (!any_file_is_checked()) return;
  const std::lock_guard lock(forever<collection_lock>());
  std::vector<arrived_fault> faults;
  bool overflowed = false;
  for (context* c = newest_context(); c != nullptr; c = c->older) {
    empty_mailbox(*c, faults);
    overflowed |= is_set(c->box.overflowed) && clear(c->box.overflowed);
    if (when == collection::after_wait) {
      sweep_ports(*c, faults);
      c->unswept_ports.clear();
    }
  }
  queue_kernel_faults(std::move(faults), overflowed, when);
}

std::vector<arrived_fault> peek_faults() {
  const std::lock_guard lock(forever<notes_lock>());
  std::vector<arrived_fault> faults;
  for (const context* c = newest_context(); c != nullptr; c = c->older) {
    for (unsigned slot = 0; slot < mailbox_slots; ++slot) {
      if (is_set(c->box.ready[slot]))
        attribute(faults.emplace_back(merge(c->box.notes[slot], {}, c->device)));
    }
  }
  return faults;
}

}  // namespace cuguard::detail

#include "faults/mailbox.hpp"

#include "checks/shadow_jobs.hpp"
#include "cuda/capture.hpp"
#include "cuda/forever.hpp"
#include "cuda/os.hpp"
#include "records/source_files.hpp"
#include "report/settings.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

namespace cuguard::detail {
namespace {

/// Never held across a call that could hang, since the watchdog takes it.
struct messages_lock : std::mutex {};

struct connection {
  std::mutex connecting;
  fault_route route{};
  std::atomic<unsigned> files_connected{0};

  std::mutex links_mutex;
  std::map<unsigned, file_link*> unswept_links;  // By the number of their file.
};

std::uint32_t read(const std::uint32_t& flag) { return __atomic_load_n(&flag, __ATOMIC_ACQUIRE); }
bool is_set(const std::uint32_t& flag) { return read(flag) != 0; }
bool clear(std::uint32_t& flag) { return __atomic_exchange_n(&flag, 0, __ATOMIC_ACQ_REL) != 0; }

/// A copy that went missing would lose a fault, repeat one, or keep a slot taken for good.
template <class T>
bool transfer(context_state& c, T* to, const T* from) {
  return c.exists() && try_twice([&] { return c.copy_now(to, from, sizeof(T)); });
}

/// Nothing while the slot is empty, or some of its message has yet to land.
template <unsigned Slots>
std::optional<fault_message> whole_message(const basic_mailbox<Slots>& box, unsigned slot) {
  const std::uint32_t seal = read(box.seals[slot]);
  if (seal == 0) return std::nullopt;
  const fault_message message = box.messages[slot];
  return seal_of(message) == seal ? std::optional(message) : std::nullopt;
}

/// Adds a message, with what the other failing threads left in its tally, to the failures of its grid.
void add_fault(std::vector<failed_launch>& failures, context_state& c, const fault_message& message,
               const fault_tally& tally) {
  arrived_fault fault;
  fault.message = message;
  fault.threads = tally.threads;
  fault.least_index = static_cast<std::ptrdiff_t>(tally.threads != 0 ? ~tally.least_index - fault_tally::bias
                                                                     : message.index);
  fault.greatest_index = static_cast<std::ptrdiff_t>(
      tally.threads != 0 ? tally.greatest_index - fault_tally::bias : message.index);
  constexpr word half = 0xFFFFFFFFU;
  if (tally.lowest[0] != 0 && tally.lowest[0] >> 32 == tally.lowest[1] >> 32) {
    fault.message.rank = ~tally.lowest[0] >> 32;
    fault.message.index = (tally.lowest[1] & half) << 32 | (tally.lowest[0] & half);
  }

  auto failure = std::find_if(failures.begin(), failures.end(), [&](const failed_launch& f) {
    return f.home == &c && f.grid() == message.grid;
  });
  if (failure == failures.end()) failure = failures.insert(failure, {&c, c.device, {}, false, {}, {}});
  failure->more_lines |= tally.more_lines != 0;
  failure->faults.push_back(std::move(fault));
}

/// Returns whether some faults found no slot.
bool empty_mailbox(context_state& c, collection when, std::vector<failed_launch>& failures) {
  static constexpr fault_tally vacant{};
  mailbox* const box = c.readable_box();
  if (box == nullptr) return false;
  for (unsigned slot = 0; slot < mailbox_slots; ++slot) {
    const std::optional<fault_message> message = whole_message(*box, slot);
    if (!message) continue;
    fault_tally tally{};
    const bool reachable = when != collection::from_host_memory &&
                           transfer(c, &tally, c.part<connection>().route.tallies + slot);
    add_fault(failures, c, *message, tally);
    {
      const std::lock_guard lock(forever<messages_lock>());
      clear(box->seals[slot]);
    }
    if (reachable) transfer(c, c.part<connection>().route.tallies + slot, &vacant);
  }
  return is_set(box->overflowed) && clear(box->overflowed);
}

/// The same for the spare slots of files whose kernels may have run before they were connected.
bool sweep_links(context_state& c, collection when, std::vector<failed_launch>& failures) {
  auto& own = c.part<connection>();
  std::unique_lock lock(own.links_mutex);
  if (own.unswept_links.empty()) return false;
  const auto links =
      when == collection::after_wait ? std::exchange(own.unswept_links, {}) : own.unswept_links;
  lock.unlock();

  static constexpr std::uint32_t taken = 0;
  bool overflowed = false;
  const auto link = std::make_unique<file_link>();
  for (const kernel_file& file : kernel_files()) {
    const auto found = links.find(file.number);
    if (found == links.end() || !transfer(c, link.get(), found->second)) continue;
    auto& spare = found->second->spare;
    for (unsigned slot = 0; slot < slots_per_grid; ++slot) {
      const std::optional<fault_message> message = whole_message(link->spare, slot);
      if (!message) continue;
      add_fault(failures, c, *message, link->spare_tallies[slot]);
      transfer(c, &spare.seals[slot], &taken);
    }
    if (link->spare.overflowed != 0) overflowed = transfer(c, &spare.overflowed, &taken);
  }
  return overflowed;
}

}  // namespace

bool is_connected(context_state& current) {
  return current.part<connection>().files_connected == kernel_files_loaded();
}

bool traps(context_state& c) { return c.part<connection>().route.traps; }

void connect_mailbox(context_state& current) {
  auto& own = current.part<connection>();
  const relaxed_capture relaxed;  // Finding a link loads its module.
  const std::lock_guard lock(own.connecting);
  if (own.route.tallies == nullptr) {
    own.route.traps = settings::traps_on_fault();
    check_cuda(cudaHostGetDevicePointer(reinterpret_cast<void**>(&own.route.box), current.box, 0));
    check_cuda(current.allocate_zeroed(reinterpret_cast<void**>(&own.route.tallies),
                                       mailbox_slots * sizeof(fault_tally)));
  }

  const unsigned loaded = kernel_files_loaded();
  bool complete = true;
  for (const kernel_file& file : kernel_files()) {
    if (file.number < own.files_connected) continue;
    void* link = nullptr;
    const cudaError_t status = file.calls.find_link(&link);
    // A global buffer can be constructed before the runtime has heard of every file; the next call tries
    // again.
    const bool too_early = status == cudaErrorInvalidSymbol;
    // A file with no code for this GPU runs no kernel that could fail.
    if (too_early || status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
      succeeded(status);
      complete = complete && !too_early;
      continue;
    }
    check_cuda(status);
    check_cuda(current.copy_now(link, &own.route, sizeof own.route));
    load_shadow_kernel(current, file);
    const std::lock_guard links_lock(own.links_mutex);
    own.unswept_links[file.number] = static_cast<file_link*>(link);
  }
  if (complete) own.files_connected = loaded;
}

bool mail_has_arrived() noexcept {
  if (!checks_are_on()) return false;
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    const mailbox* const box = c->readable_box();
    if (box != nullptr && std::any_of(std::begin(box->seals), std::end(box->seals), is_set)) return true;
  }
  return false;
}

mail take_mail(collection when) {
  mail taken;
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    taken.overflowed |= empty_mailbox(*c, when, taken.failures);
    if (when == collection::after_connecting || when == collection::after_wait)
      taken.overflowed |= sweep_links(*c, when, taken.failures);
  }
  return taken;
}

std::vector<failed_launch> peek_mail() {
  std::vector<failed_launch> failures;
  const std::lock_guard lock(forever<messages_lock>());
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    const mailbox* const box = c->readable_box();
    for (unsigned slot = 0; box != nullptr && slot < mailbox_slots; ++slot) {
      if (const auto message = whole_message(*box, slot)) add_fault(failures, *c, *message, {});
    }
  }
  return failures;
}

void forget_mail() noexcept {
  for (context_state* c = newest_state(); c != nullptr; c = c->older) {
    if (c->box == &c->own_box && os::can_read(c->box)) {
      std::memset(c->box->seals, 0, sizeof c->box->seals);
    } else if (!runs_on_emulator()) {
      c->box = nullptr;  // The driver's memory is shared with the parent, or is not there at all.
    }
  }
}

}  // namespace cuguard::detail

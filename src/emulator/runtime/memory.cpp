#include "runtime/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "checks/regions.hpp"
#include "device/limits.hpp"
#include "device/settings.hpp"
#include "device/tools.hpp"
#include "runtime/status.hpp"

namespace cuguard::detail::emulator {
namespace {

bool lives_in_arena(memory_kind kind) { return kind == memory_kind::device || kind == memory_kind::pooled; }

std::size_t offset_in(const allocation& home, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(home.address);
}

constexpr std::size_t sparse_arena_bytes = std::size_t{40} << 40;

// A sanitizer has other plans for the address space.
bool wants_sparse_arenas() { return checks_are_on() && !asan::is_present() && !__tsan_create_fiber; }

void* allocate_on_host(std::optional<arena>& sparse, std::size_t bytes) {
  // A sanitizer's allocator would stop the program over an absurd size.
  static const auto physical_bytes =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (bytes > physical_bytes) return nullptr;
  if (sparse) return sparse->allocate(bytes);
  void* address = nullptr;
  return posix_memalign(&address, limits::allocation_alignment, bytes) == 0 ? address : nullptr;
}

}  // namespace

// Twice the address space keeps fragmentation from failing an allocation for which a device has room.
memory_table::memory_table(int devices, std::size_t bytes_per_device)
    : capacity_(bytes_per_device),
      arena_(2 * bytes_per_device * static_cast<std::size_t>(devices) +
                 (wants_sparse_arenas() ? sparse_arena_bytes : 0),
             wants_sparse_arenas() ? arena::layout::sparse : arena::layout::dense,
             arena::host_access::denied),
      used_(static_cast<std::size_t>(devices)) {
  if (arena_.is_sparse())
    host_arena_.emplace(sparse_arena_bytes / 4, arena::layout::sparse, arena::host_access::allowed);
}

allocation* memory_table::allocate(std::size_t bytes, memory_kind kind, int device) {
  void* address = nullptr;
  if (!lives_in_arena(kind)) {
    address = allocate_on_host(host_arena_, bytes);
  } else if (bytes <= free_bytes(device)) {
    address = arena_.allocate(bytes);
    if (address) used_[static_cast<std::size_t>(device)] += arena::footprint(bytes);
  }
  return address ? &add({static_cast<std::byte*>(address), bytes, kind, device}) : nullptr;
}

allocation& memory_table::add(allocation existing) {
  // A pool hands out a block again, maybe for more bytes than the last time.
  if (existing.kind == memory_kind::pooled) asan::unpoison(existing.address, existing.bytes);
  existing.number = ++count_;
  if (checks_are_allowed() && !existing.is_symbol()) {
    // The host writes its memory unseen, and a dense arena's holds what the last allocation left there.
    const bool is_fresh = lives_in_arena(existing.kind) && arena_.is_sparse();
    region_table::instance().add({reinterpret_cast<std::uintptr_t>(existing.address), existing.bytes,
                                  is_in_sparse_arena(existing.address),
                                  checks_are_on() ? place_of_caller() : host_place(),
                                  is_fresh ? written_bytes(existing.bytes) : written_bytes()});
  }
  return listed_.emplace(existing.address, existing).first->second;
}

allocation memory_table::remove(const allocation& listed) {
  if (checks_are_on()) region_table::instance().note_free(listed.address);
  if (listed.pool) listed.pool->used -= listed.bytes;
  return std::move(listed_.extract(listed.address).mapped());
}

std::size_t memory_table::count_without_symbols() const noexcept {
  const auto is_counted = [](const auto& entry) { return !entry.second.is_symbol(); };
  return static_cast<std::size_t>(std::count_if(listed_.begin(), listed_.end(), is_counted));
}

void memory_table::release(const allocation& unlisted) {
  region_table::instance().note_gone(unlisted.address);
  if (lives_in_arena(unlisted.kind)) {
    arena_.release(unlisted.address, unlisted.bytes);
    used_[static_cast<std::size_t>(unlisted.device)] -= arena::footprint(unlisted.bytes);
  } else if (unlisted.kind == memory_kind::managed || unlisted.kind == memory_kind::pinned) {
    host_arena_ ? host_arena_->release(unlisted.address, unlisted.bytes) : std::free(unlisted.address);
  }
}

void memory_table::release_all_of(int device) {
  for (auto entry = listed_.begin(); entry != listed_.end();) {
    const allocation& listed = (entry++)->second;
    if (listed.device == device) release(remove(listed));
  }
}

void memory_table::name(const void* address, std::string description) {
  if (const auto known = region_table::instance().find(address)) known->name = description;
  if (const allocation* const home = find(address))
    listed_.at(home->address).description = std::move(description);
}

const allocation* memory_table::find(const void* address) const noexcept {
  const auto after = listed_.upper_bound(static_cast<const std::byte*>(address));
  if (after == listed_.begin()) return nullptr;
  const allocation& candidate = std::prev(after)->second;
  return address == candidate.address || offset_in(candidate, address) < candidate.bytes ? &candidate
                                                                                         : nullptr;
}

const allocation* memory_table::find_range(const void* address, std::size_t bytes) const {
  const allocation* const home = find(address);
  if (home) {
    require(home->bytes == 0 || bytes <= home->bytes - offset_in(*home, address));
  } else {
    require(address && !arena_.contains(address));
  }
  return home;
}

bool memory_table::overlaps(const void* address, std::size_t bytes) const noexcept {
  const auto* const first = static_cast<const std::byte*>(address);
  const auto after = listed_.upper_bound(first);
  return find(address) || (after != listed_.end() && after->first < first + bytes);
}

std::string memory_table::describe(const void* address) const {
  const allocation* const home = find(address);
  if (!home) return "in no live allocation: freed, or out of bounds";
  std::ostringstream text;
  text << "byte " << offset_in(*home, address) << " of "
       << (home->description.empty() ? "" : home->description + ", ") << "allocation " << home->number << " ("
       << home->bytes << " bytes at " << home->address << ", from "
       << (home->kind == memory_kind::pooled ? "a pool" : "cudaMalloc") << ", device " << home->device << ")";
  return text.str();
}

}  // namespace cuguard::detail::emulator

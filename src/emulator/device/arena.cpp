#include "device/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

#include "device/fatal.hpp"
#include "device/limits.hpp"
#include "device/tools.hpp"

namespace cuguard::detail::emulator {
namespace {

// The size of a huge page, whose protection is a single page-table entry.
constexpr std::size_t granule = std::size_t{2} << 20;

// Smaller allocations keep their pages when freed, since they are likely to be needed again.
constexpr std::size_t returned_to_host_from = 32 * granule;

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// A sparse arena has room for this many slots with wide margins, and for very many with narrow ones.
constexpr std::size_t wide_slots = arena::quarantined_slots + 512;
constexpr std::size_t narrow_margin = 64 * 1024;
constexpr std::size_t page_bytes = 4096;

void protect(void* address, std::size_t bytes, int access) noexcept {
  if (mprotect(address, bytes, access) != 0) fatal("the host refused to change access to device memory");
}

}  // namespace

arena::arena(std::size_t bytes, layout spacing, host_access host)
    : size_(std::max(granule, round_up(bytes, granule))), spacing_(spacing) {
  const int access = host == host_access::allowed ? PROT_READ | PROT_WRITE : PROT_NONE;
  // Beyond the slack for alignment, one granule stays closed on each side.
  const auto reserve = [&] {
    return mmap(nullptr, size_ + 3 * granule, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  };
  void* mapping = reserve();
  for (; mapping == MAP_FAILED; mapping = reserve()) {
    if (size_ == granule) fatal("the host has no address space for device memory");
    size_ = round_up(size_ / 2, granule);
  }
  base_ =
      reinterpret_cast<std::byte*>(round_up(reinterpret_cast<std::uintptr_t>(mapping), granule) + granule);
  madvise(base_, size_, is_sparse() ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  if (is_sparse()) madvise(base_, size_, MADV_DONTDUMP);
  // At exit valgrind searches all accessible memory for pointers, which would take minutes.
  valgrind::mark_inaccessible(base_, size_);
  add_gap(0, size_);
  is_open_.resize(size_ / granule);
  // A signal handler appends to this, and must not allocate.
  open_granules_.reserve(size_ / granule);
}

std::size_t arena::footprint(std::size_t bytes) noexcept {
  return round_up(bytes, limits::allocation_alignment);
}

std::size_t arena::offset_of(const void* address) const noexcept {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(base_);
}

void arena::add_gap(std::size_t offset, std::size_t bytes) {
  gaps_by_offset_.emplace(offset, bytes);
  gaps_by_size_.emplace(bytes, offset);
}

void arena::remove_gap(std::size_t offset, std::size_t bytes) {
  gaps_by_offset_.erase(offset);
  gaps_by_size_.erase({bytes, offset});
}

std::size_t arena::next_margin() const noexcept {
  // Under AddressSanitizer the margin is poisoned.
  if (!is_sparse()) return asan::is_present() ? limits::allocation_alignment : 0;
  if (slots_.size() + quarantine_.size() >= wide_slots) return narrow_margin;
  // No power of two, or a stray index that is one would hit the next allocation.
  return round_up(size_ / (3 * wide_slots), page_bytes);
}

void* arena::allocate(std::size_t bytes) {
  if (bytes > size_) return nullptr;
  const std::size_t margin = next_margin();
  const std::size_t needed = (is_sparse() ? round_up(bytes, page_bytes) : footprint(bytes)) + 2 * margin;
  const auto best_fit = gaps_by_size_.lower_bound({needed, 0});
  if (best_fit == gaps_by_size_.end()) return nullptr;
  const auto [gap_bytes, offset] = *best_fit;
  slots_.emplace(offset + margin, slot{needed - 2 * margin, margin});
  remove_gap(offset, gap_bytes);
  if (gap_bytes > needed) add_gap(offset + needed, gap_bytes - needed);
  high_water_ = std::max(high_water_, round_up(offset + needed, granule));

  std::byte* const address = base_ + offset + margin;
  valgrind::mark_written(address, footprint(bytes));
  if (is_sparse()) return address;
  asan::poison(base_ + offset, margin);
  asan::poison(address + bytes, footprint(bytes) - bytes + margin);
  asan::unpoison(address, bytes);
  return address;
}

void arena::release(void* address, std::size_t bytes) {
  const slot freed = slots_.extract(offset_of(address)).mapped();
  const std::size_t begin = offset_of(address) - freed.margin;
  const std::size_t end = offset_of(address) + freed.bytes + freed.margin;
  if (is_sparse()) {
    madvise(address, freed.bytes, MADV_DONTNEED);
    quarantine_.emplace_back(begin, end);
    if (quarantine_.size() <= quarantined_slots) return;
    free_slot(quarantine_.front().first, quarantine_.front().second);
    return quarantine_.pop_front();
  }
  asan::poison(address, footprint(bytes));
  if (bytes >= returned_to_host_from) {
    const std::size_t first = round_up(begin, granule);
    madvise(base_ + first, end / granule * granule - first, MADV_DONTNEED);
  }
  free_slot(begin, end);
}

void arena::free_slot(std::size_t begin, std::size_t end) {
  if (const auto after = gaps_by_offset_.find(end); after != gaps_by_offset_.end()) {
    end += after->second;
    remove_gap(after->first, after->second);
  }
  if (auto before = gaps_by_offset_.lower_bound(begin); before != gaps_by_offset_.begin()) {
    --before;
    if (before->first + before->second == begin) {
      begin = before->first;
      remove_gap(before->first, before->second);
    }
  }
  add_gap(begin, end - begin);
}

void arena::open(const void* address, std::size_t bytes) noexcept {
  if (!contains(address)) return;
  const std::size_t first = offset_of(address) / granule;
  const std::size_t last = round_up(offset_of(address) + bytes, granule) / granule;
  const std::size_t open_before = open_granules_.size();
  for (std::size_t index = first; index < last; ++index) {
    if (is_open_[index]) continue;
    is_open_[index] = true;
    open_granules_.push_back(index);
  }
  if (open_granules_.size() != open_before) {
    protect(base_ + first * granule, (last - first) * granule, PROT_READ | PROT_WRITE);
  }
}

void arena::open_all() noexcept {
  if (!is_sparse()) return open(base_, high_water_);
  for (const auto& [offset, each] : slots_) open(base_ + offset, each.bytes);
}

bool arena::open_after_fault(const void* address) noexcept {
  const std::size_t offset = offset_of(address);
  if (offset >= high_water_ || is_open_[offset / granule]) return false;
  open(address, 1);
  return true;
}

void arena::close() noexcept {
  if (open_granules_.empty()) return;
  const auto [first, last] = std::minmax_element(open_granules_.begin(), open_granules_.end());
  protect(base_ + *first * granule, (*last - *first + 1) * granule, PROT_NONE);
  for (const std::size_t index : open_granules_) is_open_[index] = false;
  open_granules_.clear();
}

}  // namespace cuguard::detail::emulator

#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "device/arena.hpp"

namespace cuguard::detail::emulator {

enum class memory_kind { device, pooled, managed, pinned, registered, symbol, managed_symbol };

/// A pool gives its memory back as soon as that is freed, so it reserves just what is used.
struct memory_pool {
  int device;
  /// 0 for no limit.
  std::uint64_t limit = 0;
  std::uint64_t used = 0;
  /// The most that was used since it was last trimmed. Only the counts pretend that this stays reserved.
  std::uint64_t untrimmed = 0;
  std::uint64_t most_used = 0;
  std::uint64_t most_reserved = 0;
  std::uint64_t release_threshold = 0;
  std::map<cudaMemPoolAttr, bool> reuse_policies = {};
  /// The other devices that may use its memory.
  std::set<int> guests = {};
};

class graph_allocation;

struct allocation {
  std::byte* address;
  /// 0 for a symbol of a stripped program, whose size is unknown.
  std::size_t bytes;
  memory_kind kind;
  int device;
  /// Counts the allocations of the process, from 1.
  std::uint64_t number = 0;
  /// What `cuguard_emulator_name_allocation` called it; otherwise empty.
  std::string description = {};
  /// The flags that pinned memory was made with.
  unsigned host_flags = 0;
  /// Pooled memory belongs to one of these two.
  std::shared_ptr<memory_pool> pool = {};
  std::weak_ptr<graph_allocation> of_graph = {};

  bool is_host() const noexcept { return kind == memory_kind::pinned || kind == memory_kind::registered; }
  bool is_managed() const noexcept {
    return kind == memory_kind::managed || kind == memory_kind::managed_symbol;
  }
  bool is_symbol() const noexcept {
    return kind == memory_kind::symbol || kind == memory_kind::managed_symbol;
  }
};

/// All memory that the devices can use. Any other address is pageable.
class memory_table {
 public:
  memory_table(int devices, std::size_t bytes_per_device);

  /// Returns null if there is no room.
  allocation* allocate(std::size_t bytes, memory_kind kind, int device);
  /// Lists memory that exists already.
  allocation& add(allocation existing);
  /// Unlists an allocation without freeing it.
  allocation remove(const allocation& listed);
  /// Frees an allocation that is not listed.
  void release(const allocation& unlisted);
  void release_all_of(int device);
  /// Gives a description to the allocation that holds `address`, if there is one.
  void name(const void* address, std::string description);

  /// The allocation that holds `address`, or null.
  const allocation* find(const void* address) const noexcept;
  /// Like `find`, but fails the call if the range leaves its allocation or lies in freed device memory.
  const allocation* find_range(const void* address, std::size_t bytes) const;
  bool overlaps(const void* address, std::size_t bytes) const noexcept;
  /// Says, for a report, what lies at an address of the arena.
  std::string describe(const void* address) const;

  const std::map<const std::byte*, allocation>& listed() const noexcept { return listed_; }
  std::size_t count_without_symbols() const noexcept;
  std::size_t capacity() const noexcept { return capacity_; }
  std::size_t free_bytes(int device) const { return capacity_ - used_.at(static_cast<std::size_t>(device)); }
  /// Whether the address is where only allocations lie, far apart.
  bool is_in_sparse_arena(const void* address) const noexcept {
    return host_arena_ && (arena_.contains(address) || host_arena_->contains(address));
  }
  arena& device_memory() noexcept { return arena_; }
  const arena& device_memory() const noexcept { return arena_; }

 private:
  std::size_t capacity_;
  arena arena_;
  /// For managed and pinned memory, beside a sparse `arena_`.
  std::optional<arena> host_arena_;
  std::vector<std::size_t> used_;
  std::map<const std::byte*, allocation> listed_;
  std::uint64_t count_ = 0;
};

}  // namespace cuguard::detail::emulator

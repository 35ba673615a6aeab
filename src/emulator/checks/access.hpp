// One access of a kernel thread, as the checks see it.
#pragma once

#include <cstdint>

#include "checks/call_paths.hpp"

namespace cuguard::detail::emulator {

/// The bits of `access::traits`. An access with none is a plain read.
namespace trait {
inline constexpr unsigned store = 1;
inline constexpr unsigned atomic = 2;
inline constexpr unsigned is_volatile = 4;
inline constexpr unsigned coherent = atomic | is_volatile;
/// A store that gave its bytes another value.
inline constexpr unsigned changes = 8;
/// A volatile store to an address that the thread has just loaded.
inline constexpr unsigned updates = 16;
}  // namespace trait

/// Who made an access, where and when.
struct access {
  /// The block's own clock, which ticks whenever its threads order anything.
  std::uint32_t time;
  /// Differs between all blocks of all launches, so what an earlier launch left behind need not be cleared.
  std::uint32_t block;
  call_path site;
  std::uint16_t thread;
  std::uint8_t traits;
  /// In a word's history: a bit for each of its bytes that was used.
  std::uint8_t bytes : 4;
  /// In a word's history: the thread has stored the value that the word holds, changing nothing.
  std::uint8_t knows_value : 1;
  /// In a word's history: there are older accesses.
  std::uint8_t has_older : 1;

  bool has(unsigned any_of) const noexcept { return (traits & any_of) != 0; }

  const char* verb() const noexcept {
    return has(trait::atomic) ? "atomic" : has(trait::store) ? "write" : "read";
  }
};

/// The launch's blocks have the numbers from `first` on.
struct block_numbers {
  std::uint32_t first;
  std::uint32_t count;

  bool holds(const access& made) const noexcept { return made.block - first < count; }
};

}  // namespace cuguard::detail::emulator

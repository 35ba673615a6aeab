// How the lanes of a warp meet: what the warp functions and cooperative groups are built on.
#pragma once

#include <cuguard/emulator/synchronization.hpp>

namespace cuguard::detail::emulator {

inline constexpr unsigned lanes_per_warp = 32;

/// The position of a thread of the running block in the order that warps are cut from.
inline unsigned rank_in_block(uint3 thread = threadIdx) noexcept {
  return (thread.z * blockDim.y + thread.y) * blockDim.x + thread.x;
}

inline unsigned this_lane() noexcept { return rank_in_block() % lanes_per_warp; }

/// The mask of lanes 0 to `count` - 1.
constexpr unsigned first_lanes(unsigned count) noexcept {
  return count < lanes_per_warp ? (1U << count) - 1 : ~0U;
}
constexpr unsigned count_lanes(unsigned mask) noexcept {
  return static_cast<unsigned>(__builtin_popcount(mask));
}
constexpr unsigned lowest_lane(unsigned mask) noexcept { return static_cast<unsigned>(__builtin_ctz(mask)); }

/// `min` and `max` compare the operands as signed 64-bit numbers.
enum class warp_operation {
  sync,
  converge,
  keep_step,
  shuffle,
  ballot,
  match,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor
};

struct warp_result {
  std::uint64_t value;
  /// The lanes that took part.
  unsigned lanes;
};

/// Returns once each lane of the mask has ended, or has asked for the same operation with the same mask.
warp_result meet_in_warp(warp_operation operation, unsigned mask, call_site site, std::uint64_t operand = 0,
                         unsigned source_lane = 0) noexcept;

/// Returns the `value` of one thread of the caller's tile, once all have called. The tile has `size` threads,
/// which is a power of two from 64 on.
std::uint64_t meet_in_tile(unsigned size, std::uint64_t value, unsigned source_rank, call_site site) noexcept;

/// Lets the rest of the warp run as far as it can, and returns the lanes that came to the same call.
unsigned converged_lanes(call_site site) noexcept;

/// Reports a call whose effect on a GPU is undefined, and ends the kernel.
[[noreturn]] void reject_call(const char* mistake, call_site site) noexcept;

/// Replaces each 8 bytes of `value` by what `exchange` returns for them.
template <class T, class Exchange>
[[gnu::always_inline]] inline T exchange_words(T value, Exchange exchange) noexcept {
  static_assert(std::is_trivially_copyable_v<T>, "only trivially copyable types can be shuffled");
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may well be a pointer to a struct
  constexpr std::size_t bytes = sizeof(T);
  std::uint64_t words[(bytes + word_bytes - 1) / word_bytes] = {};
  __builtin_memcpy(words, __builtin_addressof(value), bytes);
  for (std::uint64_t& word : words) word = exchange(word);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, bytes);
  return value;
}

/// The `value` of `source_lane`, for any type that can be copied as bytes.
template <class T>
T read_lane(unsigned mask, T value, unsigned source_lane, call_site site) noexcept {
  return exchange_words(value, [=](std::uint64_t word) {
    return meet_in_warp(warp_operation::shuffle, mask, site, word, source_lane).value;
  });
}

/// The lanes whose `value` has the same bits as the caller's.
template <class T>
warp_result match_lanes(unsigned mask, T value, call_site site) noexcept {
  std::uint64_t bits = 0;
  static_assert(sizeof value <= sizeof bits, "only values of up to 8 bytes can be matched");
  __builtin_memcpy(&bits, &value, sizeof value);
  return meet_in_warp(warp_operation::match, mask, site, bits);
}

}  // namespace cuguard::detail::emulator

// The PTX instructions that CUB's headers use, as functions. The rewriter turns
//
//   @p add.f32 r0, r0, %1;   into   if (p) assign(add<f32>(in(r0), in(operand1)), r0);
#pragma once

#include <array>
#include <cuguard/emulator/trap.hpp>
#include <cuguard/emulator/warp.hpp>

namespace cuguard::detail::emulator::ptx {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using b32 = u32;
using b64 = u64;
using f32 = float;
using f64 = double;
using pred = u32;
// Signed sums wrap around, and no other instruction here looks at a sign.
using s32 = u32;
using s64 = u64;

/// The bits of some registers, one after another. Each instruction takes them as its own type.
class bits {
 public:
  template <class T>
  void append(const T& value) noexcept {
    __builtin_memcpy(bytes_ + size_, &value, sizeof value);
    size_ += sizeof value;
  }

  template <class T>
  operator T() const noexcept {
    T value;
    __builtin_memcpy(&value, bytes_, sizeof value);
    return value;
  }

 private:
  unsigned char bytes_[16] = {};
  std::size_t size_ = 0;
};

template <class... Registers>
[[gnu::always_inline]] inline bits in(const Registers&... registers) noexcept {
  bits all;
  (all.append(registers), ...);
  return all;
}

/// Deals the bits of an instruction's result out to its destinations.
template <class Result, class... Registers>
[[gnu::always_inline]] inline void assign(const Result& result, Registers&... destinations) noexcept {
  unsigned char bytes[16] = {};
  __builtin_memcpy(bytes, &result, sizeof result);
  const unsigned char* next = bytes;
  ((__builtin_memcpy(&destinations, next, sizeof destinations), next += sizeof destinations), ...);
}

inline u32 laneid() noexcept { return this_lane(); }
inline u32 warpid() noexcept { return rank_in_block() / lanes_per_warp; }
inline u32 lanemask_lt() noexcept { return first_lanes(this_lane()); }
inline u32 lanemask_le() noexcept { return first_lanes(this_lane() + 1); }
inline u32 lanemask_gt() noexcept { return ~lanemask_le(); }
inline u32 lanemask_ge() noexcept { return ~lanemask_lt(); }

// clang-format off
template <class T> T mov(T a) noexcept { return a; }
template <class T> T add(T a, T b) noexcept { return a + b; }
template <class T> T bit_and(T a, T b) noexcept { return a & b; }
template <class T> T bit_not(T a) noexcept { return ~a; }
template <class T> T shl(T a, u32 count) noexcept { return count < 8 * sizeof(T) ? a << count : 0; }
template <class T> T shr(T a, u32 count) noexcept { return count < 8 * sizeof(T) ? a >> count : 0; }
template <class T> T bfe(T a, u32 first, u32 count) noexcept { return shr(a, first) & (shl(T{1}, count) - 1); }
template <class T> pred setp_ne(T a, T b) noexcept { return a != b; }
template <class T> T ballot(pred vote, u32 mask) noexcept { return __ballot_sync(mask, vote != 0); }
// clang-format on

struct shuffled {
  u32 value;
  pred was_in_range;
};

/// The lane that bounds a shuffle. `control` has its number in the low byte, and in the next one the bits
/// that are the caller's own instead.
inline u32 bounding_lane(u32 control) noexcept {
  const u32 own = control >> 8;
  return ((laneid() & own) | (control & ~own)) % lanes_per_warp;
}

inline shuffled shuffle(u32 value, u32 source, bool is_in_range, u32 mask) noexcept {
  return {read_lane(mask, value, is_in_range ? source : laneid(), call_site::here()), is_in_range};
}

template <class T>
shuffled shfl_up(T value, u32 distance, u32 control, u32 mask) noexcept {
  distance %= lanes_per_warp;
  return shuffle(value, laneid() - distance, laneid() >= bounding_lane(control) + distance, mask);
}

template <class T>
shuffled shfl_down(T value, u32 distance, u32 control, u32 mask) noexcept {
  const u32 source = laneid() + distance % lanes_per_warp;
  return shuffle(value, source, source <= bounding_lane(control), mask);
}

template <class T>
shuffled shfl_idx(T value, u32 index, u32 control, u32 mask) noexcept {
  const u32 source = bounding_lane((control & ~0xFFU) | index % lanes_per_warp);
  return shuffle(value, source, source <= bounding_lane(control), mask);
}

/// `T` is volatile for an access that bypasses the cache, which is how CUB's blocks talk to each other.
template <class T, std::size_t Count>
std::array<std::remove_volatile_t<T>, Count> load(const T* address) noexcept {
  std::array<std::remove_volatile_t<T>, Count> values;
  for (std::size_t i = 0; i < Count; ++i) values[i] = address[i];
  if (std::is_volatile_v<T>) note_spin();
  return values;
}

template <class T, std::size_t Count>
void store(T* address, std::array<std::remove_volatile_t<T>, Count> values) noexcept {
  for (std::size_t i = 0; i < Count; ++i) address[i] = values[i];
}

}  // namespace cuguard::detail::emulator::ptx

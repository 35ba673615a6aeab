// Stands in for the toolkit's header, which only nvcc can compile.
//
// Each thread copies its share at once. The other threads' shares are complete only after a wait, so the
// checks report a missing one as a race.
#pragma once

#include <cooperative_groups.h>

#include <cstring>
#include <cuguard/emulator/trap.hpp>

namespace cooperative_groups {
namespace details {

/// The alignment that a count promises: N for `cuda::aligned_size_t<N>`, and none for a number.
template <class Count>
inline constexpr std::size_t promised_alignment = 1;
template <template <std::size_t> class AlignedSize, std::size_t N>
inline constexpr std::size_t promised_alignment<AlignedSize<N>> = N;

template <class T, class Count>
constexpr std::size_t alignment_of_copy() noexcept {
  constexpr std::size_t widest_access = 16;
  constexpr std::size_t of_element = alignof(std::conditional_t<std::is_void_v<T>, char, T>);
  constexpr std::size_t known = std::is_integral_v<Count> ? of_element : promised_alignment<Count>;
  return known < widest_access ? known : widest_access;
}

/// Neighbouring threads copy neighbouring pieces, as on a card.
template <std::size_t Alignment, class Group>
void copy_share(const Group& group, void* target, const void* source, std::size_t bytes) noexcept {
  struct alignas(Alignment) aligned {};
  constexpr std::size_t piece = Alignment < 4 ? 4 : Alignment;
  for (std::size_t at = group.thread_rank() * piece; at < bytes; at += group.size() * piece) {
    require_aligned(static_cast<const aligned*>(target));
    require_aligned(static_cast<const aligned*>(source));
    std::memcpy(static_cast<char*>(target) + at, static_cast<const char*>(source) + at,
                bytes - at < piece ? bytes - at : piece);
  }
}

}  // namespace details

template <class Group, class T, class Bytes>
void memcpy_async(const Group& group, T* target, const T* source, const Bytes& bytes) noexcept {
  details::copy_share<details::alignment_of_copy<T, Bytes>()>(group, target, source,
                                                              static_cast<std::size_t>(bytes));
}

/// Copies the lesser of the two counts of elements.
template <class Group, class T, class TargetCount, class SourceCount>
void memcpy_async(const Group& group, T* target, const TargetCount& target_count, const T* source,
                  const SourceCount& source_count) noexcept {
  const auto room = static_cast<std::size_t>(target_count);
  const auto offered = static_cast<std::size_t>(source_count);
  details::copy_share<details::alignment_of_copy<T, TargetCount>()>(
      group, target, source, (room < offered ? room : offered) * sizeof(T));
}

template <class Group>
void wait(const Group& group, CUGUARD_CALL_SITE) noexcept {
  group.sync(site);
}

/// Completes the latest `Stages` copies too, which on a card may still be under way.
template <unsigned Stages, class Group>
void wait_prior(const Group& group, CUGUARD_CALL_SITE) noexcept {
  group.sync(site);
}

}  // namespace cooperative_groups

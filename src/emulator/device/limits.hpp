// The limits of the emulated device, which are an H100's.
#pragma once

#include <cstddef>

namespace cuguard::detail::emulator::limits {

inline constexpr unsigned threads_per_block = 1024;
inline constexpr unsigned block_extent[3] = {1024, 1024, 64};
inline constexpr unsigned grid_extent[3] = {2147483647, 65535, 65535};
inline constexpr std::size_t shared_bytes = 48 * 1024;
inline constexpr std::size_t opt_in_shared_bytes = 227 * 1024;
inline constexpr std::size_t local_bytes = 512 * 1024;
inline constexpr std::size_t allocation_alignment = 512;
inline constexpr int least_stream_priority = 0;
inline constexpr int greatest_stream_priority = -5;

}  // namespace cuguard::detail::emulator::limits

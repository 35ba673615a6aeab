// The limits of the emulated device, which are an H100's, but for the number of multiprocessors.
#pragma once

#include <cstddef>

namespace cuguard::detail::emulator::limits {

inline constexpr unsigned threads_per_block = 1024;
inline constexpr unsigned block_extent[3] = {1024, 1024, 64};
inline constexpr unsigned grid_extent[3] = {2147483647, 65535, 65535};
inline constexpr std::size_t shared_bytes = 48 * 1024;
inline constexpr std::size_t opt_in_shared_bytes = 227 * 1024;
/// What each block takes beyond its own shared memory, which is rounded up to whole units.
inline constexpr std::size_t reserved_shared_bytes = 1024;
inline constexpr std::size_t shared_unit = 128;
inline constexpr std::size_t local_bytes = 512 * 1024;
inline constexpr std::size_t allocation_alignment = 512;

/// Few, so that all the threads that they can hold do run at once: each suspended thread holds two of the
/// roughly 65,000 mappings that Linux allows a process.
inline constexpr unsigned multiprocessors = 8;
inline constexpr unsigned threads_per_multiprocessor = 2048;
inline constexpr unsigned blocks_per_multiprocessor = 32;
inline constexpr std::size_t shared_bytes_per_multiprocessor = opt_in_shared_bytes + reserved_shared_bytes;
inline constexpr unsigned resident_threads = multiprocessors * threads_per_multiprocessor;

inline constexpr int least_stream_priority = 0;
inline constexpr int greatest_stream_priority = -5;

}  // namespace cuguard::detail::emulator::limits

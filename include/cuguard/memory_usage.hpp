// What is alive, in either build mode.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cuguard {

struct allocation_info {
  std::string name;
  std::size_t size = 0;        // In elements.
  std::size_t size_bytes = 0;  // With the padding of a pitched buffer.
  int device = 0;
  bool on_host = false;  // A `host_buffer`.
  const char* file = "";
  int line = 0;
};

struct memory_usage {
  /// Largest first.
  std::vector<allocation_info> allocations;
  /// The bytes of all buffers but host buffers, over all devices: now, and the most at any time so far.
  std::size_t device_bytes = 0;
  std::size_t peak_device_bytes = 0;
};

/// The memory of every owner. Borrowed memory and the library's own bookkeeping are not counted.
memory_usage live_allocations();

/// The totals, then one line for each allocation.
std::string to_string(const memory_usage& usage);

}  // namespace cuguard

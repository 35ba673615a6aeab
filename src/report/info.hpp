// Plain descriptions of allocations and launches: what the bookkeeping keeps, and reports are made from.
#pragma once

#include "cuda/byte_rows.hpp"

#include <cuguard/detail/allocation.hpp>

#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace cuguard::detail {

inline bool same_site(site a, site b) { return a.line == b.line && a.file == b.file; }

inline bool reads_unwritten(fault what) {
  return what == fault::unwritten || what == fault::unwritten_update;
}

/// A public function, as reports name it, and the user's line that called it.
struct call_site {
  const char* name;
  site at;
};

enum class ending { none, destroyed, assigned, reset, resized, released, copied_out, device_reset };

/// What a buffer or pointer is to the call that complains of it. Cheap, as it is made before any check fails.
struct role {
  role(const char* description, const char* call = nullptr) : noun(description), of_call(call) {}
  role(std::size_t position, const std::string* mangled_kernel)
      : argument(position), kernel(mangled_kernel) {}

  const char* noun = nullptr;
  const char* of_call = nullptr;
  std::size_t argument = 0;
  const std::string* kernel = nullptr;
};

struct buffer_info {
  std::string name;
  memory kind = memory::device;
  bool borrowed = false;
  element type;
  std::byte* data = nullptr;
  std::size_t cols = 0;
  std::size_t rows = 1;
  std::size_t pitch = 0;  // The bytes of a row, with its padding or spare capacity.
  int device = 0;
  site allocated;
  ending end = ending::none;
  site ended;

  std::size_t bytes() const { return rows * pitch; }
  /// The same without the spare capacity.
  std::size_t bytes_in_use() const { return has_rows() || borrowed ? bytes() : cols * type.bytes; }

  // What follows from the kind. Beyond these, only memory/sources.cpp tells the kinds apart.
  bool is_on_host() const { return kind == memory::pinned; }
  bool is_shared_with_host() const { return kind == memory::managed; }
  bool is_stream_ordered() const { return kind == memory::pooled; }
  bool has_rows() const { return kind == memory::pitched; }
};

struct launch_info {
  std::uint32_t number = 0;
  std::uint64_t submission = UINT64_MAX;  // Its place among those that the runtime has taken, once it has.
  const std::string* kernel = nullptr;    // Mangled, and kept for good.
  site at;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  dim3 cluster{0, 0, 0};  // Zeros unless the launch asks for clusters.
  bool cooperative = false;
  int device = 0;
  cudaStream_t stream = nullptr;
  std::thread::id thread;
  bool captured = false;
  bool takes_memory = true;  // Some argument is a view or a pointer, or may hold one.
  bool hides_views = false;  // Its arguments may lead to views that `launch` did not see.
};

enum class use_kind { transfer, kernel, free };

/// One call's use of a range of addresses on a stream.
struct use_info {
  use_kind kind = use_kind::transfer;
  const char* call = "";
  const std::string* kernel = nullptr;
  site at;
  unsigned long long stream = 0;
  cudaStream_t handle = nullptr;
  site stream_created;
  byte_rows bytes;
  bool writes = false;
  bool doubtful = false;  // The view was only found among an argument's bytes, and may be a dead one.
};

/// A kernel's failures at one line on one buffer, with all that the host knows of them.
struct arrived_fault {
  fault_message message{};
  word threads = 0;  // 0 if they could not be counted.
  std::ptrdiff_t least_index = 0;
  std::ptrdiff_t greatest_index = 0;
  std::optional<buffer_info> buffer;

  bool reads_unwritten() const { return detail::reads_unwritten(message.what); }
};

/// One run of a kernel that failed.
struct failed_launch {
  context_state* home = nullptr;
  int device = 0;
  std::vector<arrived_fault> faults;  // Never empty.
  bool more_lines = false;
  std::optional<launch_info> launch;  // If it is known for certain.
  std::vector<launch_info> suspects;  // If not.

  word grid() const { return faults.front().message.grid; }
};

}  // namespace cuguard::detail

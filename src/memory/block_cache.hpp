// Blocks that buffers have freed, for the next buffers of the same size on the same stream. The stream puts
// their uses in order, so passing one on takes no call of the runtime.
#pragma once

#include "records/allocations.hpp"

#include <algorithm>
#include <vector>

namespace cuguard::detail {

struct block {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  contents holds = contents::unknown;
};

/// It calls nothing and takes no lock. `stream` is any number that stands for one stream alone.
class block_cache {
 public:
  // No other stream can use what is held here, and neither can `cudaMalloc`.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;
  static constexpr std::size_t most_blocks = 64;
  static constexpr std::size_t largest_block = most_bytes / 4;

  block_cache() { held_.reserve(most_blocks); }

  /// The newest of that size, and if possible with those contents.
  std::optional<block> take(std::uint64_t stream, std::size_t bytes, contents wanted) noexcept {
    const auto fits = [&](const entry& e) { return e.stream == stream && e.memory.bytes == bytes; };
    auto found = std::find_if(held_.rbegin(), held_.rend(),
                              [&](const entry& e) { return fits(e) && e.memory.holds == wanted; });
    if (found == held_.rend()) found = std::find_if(held_.rbegin(), held_.rend(), fits);
    return found != held_.rend() ? remove(std::prev(found.base())) : std::nullopt;
  }

  /// The oldest of a stream, or of any.
  std::optional<block> take_oldest(std::optional<std::uint64_t> stream) noexcept {
    const auto found = std::find_if(held_.begin(), held_.end(),
                                    [&](const entry& e) { return !stream || e.stream == *stream; });
    return found != held_.end() ? remove(found) : std::nullopt;
  }

  /// Returns false if there is no room.
  bool put(std::uint64_t stream, const block& memory) noexcept {
    if (held_.size() == most_blocks || bytes_ + memory.bytes > most_bytes) return false;
    held_.push_back({stream, memory});
    bytes_ += memory.bytes;
    return true;
  }

 private:
  struct entry {
    std::uint64_t stream;
    block memory;
  };

  std::optional<block> remove(std::vector<entry>::iterator at) noexcept {
    const block memory = at->memory;
    held_.erase(at);
    bytes_ -= memory.bytes;
    return memory;
  }

  std::vector<entry> held_;  // Oldest first.
  std::size_t bytes_ = 0;
};

}  // namespace cuguard::detail

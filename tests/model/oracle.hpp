// What a program's buffers hold and which of its steps are ordered, worked out without the library.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace model {

constexpr std::size_t stream_count = 3;

struct range {
  std::size_t offset;
  std::size_t size;

  bool overlaps(const range& other) const {
    return offset < other.offset + other.size && other.offset < offset + size;
  }
};

struct use {
  std::size_t stream;
  int step;
  range where;
  bool writes;
};

struct contents {
  std::vector<std::optional<unsigned>> values;
  std::vector<use> uses;
  bool exposed = false;  // A raw pointer was taken, so the library cannot know what is unwritten.

  bool is_written(const range& r) const {
    const auto first = values.begin() + static_cast<std::ptrdiff_t>(r.offset);
    return std::all_of(first, first + static_cast<std::ptrdiff_t>(r.size),
                       [](auto v) { return v.has_value(); });
  }
};

/// Vector clocks: the last step of each stream that each stream is known to come after.
class happens_before {
 public:
  int next_step(std::size_t stream) { return ++seen_[stream][stream]; }
  bool holds(const use& earlier, std::size_t stream) const {
    return seen_[stream][earlier.stream] >= earlier.step;
  }

  void stream_waited_for(std::size_t stream, const use& earlier) {
    seen_[stream][earlier.stream] = std::max(seen_[stream][earlier.stream], earlier.step);
  }
  void host_waited_for(std::size_t stream) {
    for (auto& clock : seen_) clock[stream] = seen_[stream][stream];
  }

 private:
  std::array<std::array<int, stream_count>, stream_count> seen_{};
};

}  // namespace model

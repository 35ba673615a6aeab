#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace cuguard::detail {

/// Some of the bytes of a buffer, by offset. It is small: a range that would make too many is left out.
class byte_ranges {
 public:
  bool contains(std::size_t begin, std::size_t end) const {
    return std::any_of(ranges_.begin(), ranges_.end(),
                       [&](const auto& r) { return r.first <= begin && end <= r.second; });
  }

  void add(std::size_t begin, std::size_t end) {
    const auto absorb = [&](const auto& r) {
      if (r.second < begin || end < r.first) return false;
      begin = std::min(begin, r.first);
      end = std::max(end, r.second);
      return true;
    };
    ranges_.erase(std::remove_if(ranges_.begin(), ranges_.end(), absorb), ranges_.end());
    if (ranges_.size() < most) ranges_.emplace_back(begin, end);
  }

  void remove_from(std::size_t offset) noexcept {
    for (auto& r : ranges_) r = {std::min(r.first, offset), std::min(r.second, offset)};
  }

  void clear() noexcept { ranges_.clear(); }

 private:
  static constexpr std::size_t most = 64;

  std::vector<std::pair<std::size_t, std::size_t>> ranges_;
};

}  // namespace cuguard::detail

// A kernel's fault finds its `launch` through a number that was stamped into the kernel's copy of each view.
#pragma once

#include <cuguard/detail/parameter.hpp>

#include <vector>

namespace cuguard::detail {

/// The start of every checked device view, whatever its element type.
struct view_image {
  view_header header;
  std::byte* base;
  std::size_t size;
};

/// Copies of the arguments that have views in them.
class stamped_arguments {
 public:
  struct found_view {
    std::size_t argument;
    std::size_t offset;  // In the copies.
    view_image image;
    bool vouched = false;  // The kernel may skip its history.
  };

  /// Makes the copies, and points `values` at them.
  stamped_arguments(const argument* arguments, void** values, std::size_t count);

  std::vector<found_view>& views() { return views_; }
  const std::vector<found_view>& views() const { return views_; }
  void stamp(std::uint32_t launch);

 private:
  std::vector<std::byte> copies_;
  std::vector<found_view> views_;
};

}  // namespace cuguard::detail

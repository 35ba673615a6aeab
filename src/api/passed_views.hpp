// The views that a checked launch passes. Where an argument certainly holds one, the kernel gets a copy that
// is stamped with the number by which a fault finds its `launch`. No other byte of an argument is changed.
#pragma once

#include "checks/check.hpp"

#include <cuguard/detail/parameter.hpp>

#include <vector>

namespace cuguard::detail {

class passed_views {
 public:
  /// Copies the arguments that are large enough to hold a view, and points `values` at the copies.
  passed_views(const argument* arguments, void** values, std::size_t count);

  /// Whether the arguments may lead to more views than will be stamped.
  bool may_hide_others() const;
  /// Whether they may lead to any memory at all.
  bool may_reach_memory() const;

  /// Lets the kernel skip the history of views whose memory is alive and wholly written. It stays alive for
  /// this kernel, because a free waits for it or is ordered after it. That does not hold for a graph.
  void mark_trusted();

  /// The ranges that the kernel may read and write.
  std::vector<use> uses() const;

  void stamp(std::uint32_t launch);

 private:
  /// The start of every checked device view, whatever its element type.
  struct image {
    view_header header;
    std::byte* base;
    std::size_t size;

    bool writable() const { return (header.layout & view_header::writable) != 0; }
    bool pointer_like() const { return (header.layout & view_header::pointer_like) != 0; }
    bool has_gaps() const { return (header.layout & view_header::gaps) != 0; }
    std::size_t element_bytes() const { return header.layout & view_header::element_bytes; }
  };

  struct found_view {
    std::size_t offset;  // In the copies.
    bool nested;
    image view;
  };

  static std::size_t room_for(const argument& a);
  bool may_be_stored() const;

  const argument* begin_;
  const argument* end_;
  std::vector<std::byte> copies_;
  std::vector<found_view> views_;
  std::vector<image> lookalikes_;  // Views in a lambda, a union or a class, and the remains of dead ones.
};

}  // namespace cuguard::detail

// Changing the size and the capacity of a buffer.
#include "api/call.hpp"
#include "api/lifetime.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "checks/memory_space.hpp"
#include "checks/shadow.hpp"

#include <cuguard/transfer.hpp>

#include <algorithm>

namespace cuguard::detail {

/// One call that changes a buffer. All that can fail comes before the change.
class allocation::growth {
 public:
  /// What the elements that are added start as: copies of `value` or of `elements`, or else unwritten.
  struct contents {
    const std::byte* value = nullptr;
    const region* elements = nullptr;
  };

  growth(allocation& buffer, const char* name, site at) : buffer_(buffer), call_{name, at} {}

  std::size_t capacity() const { return buffer_.allocated() ? buffer_.pitch() / info().type.bytes : 0; }

  /// Sets the size, and moves the memory only if that is too small.
  void resize(const allocation_request& blank, std::size_t size, const contents& added) {
    if (!buffer_.allocated()) return move(blank, size, size, added);
    if (size > capacity()) return move_with_room_to_spare(blank, size, added);
    if (size < buffer_.size()) return shrink(size);
    if (size > buffer_.size()) grow(size, added);
  }

  /// Moves to new memory.
  void move(allocation_request blank, count size, std::size_t capacity, const contents& added) {
    blank.size = size;
    const auto allocate = [&] {
      return buffer_.allocated() ? buffer_.copy_as(size, blank.rows, capacity, call_.at)
                                 : first(blank, capacity);
    };
    replace_with(public_call(call_, allocate), added);
  }

  void drop_spare_capacity() {
    if (capacity() <= buffer_.size()) return;
    replace_with(public_call(call_, [&] { return buffer_.copy_as(buffer_.size(), 1, 0, call_.at); }), {});
  }

  /// Sets elements `begin` to `end`: those of a pooled buffer on its stream, and any others before it
  /// returns.
  void write(const allocation& to, std::size_t begin, std::size_t end, const contents& added) const {
    const record& target = *to.held_.entry;
    const element type = target.info.type;
    const region run{target.info.data + begin * type.bytes, end - begin, 1, 0, true, target.id, &to};
    const transfer_call how{call_.name, target.on, !target.info.is_stream_ordered(), call_.at};
    if (added.value != nullptr) fill_region(run, added.value, type, how);
    if (added.elements != nullptr) copy_region(run, *added.elements, type, how);
  }

  void shrink(std::size_t size) {
    const bool tells_views = tracking_is_on() && !is_captured();
    if (!tells_views && info().is_stream_ordered()) return set_size_to(size);
    public_call(call_, [&] {
      const context_scope scope = enter_home_of(entry(), call_.at);
      // Kernels on any stream may still use the elements that go. Release waits too, or it would have a race
      // that the checked build hides.
      if (!info().is_stream_ordered()) wait_for_device_sparing_captures(call_.at);
      if (!tells_views) return set_size_to(size);
      const opened heir = shrink_record(entry(), size, call_.at);
      buffer_.hold(heir.entry, heir.views);
    });
  }

 private:
  record& entry() const { return *buffer_.held_.entry; }
  const buffer_info& info() const { return entry().info; }

  /// A graph replays work from before and after the change, so the checks cannot follow that.
  bool is_captured() const {
    return info().is_stream_ordered() && (entry().made_in_capture || is_capturing(entry().on.get()));
  }

  static allocation first(allocation_request blank, std::size_t capacity) {
    const count size = blank.size;
    if (!size.negative) blank.size = std::max(size.bits, capacity);
    allocation fresh(blank);
    growth(fresh, "", blank.at).set_size_to(size.bits);
    return fresh;
  }

  /// The old memory lives until the end, since it may hold the elements that are added.
  void replace_with(allocation fresh, const contents& added) {
    if (fresh.size() > buffer_.size()) write(fresh, buffer_.size(), fresh.size(), added);
    if (buffer_.allocated()) close_record(entry(), ending::resized, call_.at);
    fresh.held_.keeps_capacity = buffer_.held_.keeps_capacity;
    buffer_.held_ = fresh.take(vacancy::moved, {});
  }

  void set_size_to(std::size_t size) {
    set_size(entry(), size);
    buffer_.held_.size = size;
  }

  void move_with_room_to_spare(const allocation_request& blank, std::size_t size, const contents& added) {
    const std::size_t doubled = 2 * capacity();
    try {
      return move(blank, size, std::max(size, doubled), added);
    } catch (const out_of_memory&) {
      // A resource is asked once. Of the device's own memory, just enough may be left.
      if (size >= doubled || entry().resource != nullptr) throw;
    }
    move(blank, size, size, added);
  }

  void grow(std::size_t size, const contents& added) {
    const std::size_t old_size = buffer_.size();
    set_size(entry(), size);
    try {
      if (tracking_is_on() && may_stay_unwritten(added) && !is_captured()) {
        public_call(call_, [&] {
          const context_scope scope = enter_home_of(entry(), call_.at);
          tell_checks(&check::grown, entry(), old_size * info().type.bytes);
        });
      }
      write(buffer_, old_size, size, added);
    } catch (...) {
      set_size(entry(), old_size);
      throw;
    }
    buffer_.held_.size = size;
  }

  static bool may_stay_unwritten(const contents& added) {
    return added.value == nullptr && (added.elements == nullptr || shadow::tracked(added.elements->id));
  }

  allocation& buffer_;
  call_site call_;
};

void allocation::resize(const allocation_request& blank, const std::byte* value) {
  growth change(*this, "resize", blank.at);
  if (!held_.keeps_capacity) return change.move(blank, blank.size, 0, {value});
  change.resize(blank, checked_size(blank.size, blank.type, blank.at), {value});
}

void allocation::reserve(const allocation_request& blank) {
  growth change(*this, "reserve", blank.at);
  const std::size_t wanted = checked_size(blank.size, blank.type, blank.at);
  if (!allocated() || wanted > change.capacity()) change.move(blank, size(), wanted, {});
  held_.keeps_capacity = true;
}

void allocation::append(const allocation_request& blank, const region& elements) {
  expect_allocated(elements, {"the source", "append"}, blank.at);
  const std::size_t total = checked_size(size() + elements.size(), blank.type, blank.at);
  growth(*this, "append", blank.at).resize(blank, total, {nullptr, &elements});
  held_.keeps_capacity = true;
}

void allocation::fill(const std::byte* value, site at) {
  growth(*this, "filled", at).write(*this, 0, size(), {value});
}

void allocation::clear(site at) {
  if (size() != 0) growth(*this, "clear", at).shrink(0);
  held_.keeps_capacity = true;
}

void allocation::shrink_to_fit(site at) { growth(*this, "shrink_to_fit", at).drop_spare_capacity(); }

}  // namespace cuguard::detail

// The untyped core of every owner.
#pragma once

#include <cuguard/detail/access.hpp>
#include <cuguard/detail/deleter.hpp>
#include <cuguard/detail/origin.hpp>
#include <cuguard/element.hpp>
#include <cuguard/memory_resource.hpp>
#include <cuguard/stream.hpp>

namespace cuguard::detail {

struct buffer_info;
struct record;
struct region;
struct supply;

/// What the library knows of how it will use a buffer that it makes itself.
enum class purpose {
  general,
  overwritten,  // All of it, before anyone has a view.
  temporary,    // By Thrust, through a raw pointer.
};

struct allocation_request {
  memory kind;
  label name;
  element type;
  site at;
  count size;
  count rows = 1;
  const stream_ref* on = nullptr;
  memory_resource* resource = nullptr;  // Of pooled memory; null for the default one.
  std::size_t alignment = 1;            // What the resource must keep.
  purpose use = purpose::general;
};

/// Why an owner holds nothing, for the report if it is used.
struct vacancy {
  enum cause_type { declared, moved, reset, released } cause = declared;
  site at;
  record_id former = 0;
};

class allocation {
 public:
  explicit allocation(site declared) noexcept { held_.why.at = declared; }
  explicit allocation(const allocation_request& request);
  /// Takes over a pointer, and `deleter`, which is from `new`. With none, the pointer is from `cudaMalloc`.
  allocation(const allocation_request& request, void* adopted, any_deleter* deleter);

  allocation(allocation&& other) noexcept : held_(other.take(vacancy::moved, {})) {}
  allocation& operator=(allocation&& other) noexcept;
  ~allocation();

  bool allocated() const noexcept { return held_.entry != nullptr; }
  void* data() const noexcept { return held_.data; }
  /// Elements in a row; only pitched memory has more than one.
  std::size_t size() const noexcept { return held_.size; }
  std::size_t rows() const noexcept { return held_.rows; }
  /// The bytes of a row with its padding, or with its spare capacity.
  std::size_t pitch() const noexcept { return held_.pitch; }
  int device() const noexcept { return held_.device; }
  std::string name() const;
  const vacancy& why_empty() const noexcept { return held_.why; }
  const origin& from() const noexcept { return held_.on_device; }

  /// What a view starts from. These throw `unallocated`.
  const origin& device_origin(site at) const {
    if (!allocated()) throw_unallocated(at);
    return held_.on_device;
  }
  origin host_origin(site at) const { return {device_origin(at).id, held_.host_state, 0}; }

  /// `blank` says what to allocate if there is nothing yet, and always how many and from which line. New
  /// elements get `value`, if there is one.
  void resize(const allocation_request& blank, const std::byte* value = nullptr);
  void reserve(const allocation_request& blank);
  void append(const allocation_request& blank, const region& elements);
  void fill(const std::byte* value, site at);
  void clear(site at);
  void shrink_to_fit(site at);

  allocation clone(site at) const;
  void reset(site at) noexcept;
  void* release(site at);

 private:
  class growth;

  struct holding {
    record* entry = nullptr;
    void* data = nullptr;
    std::size_t size = 0;
    std::size_t rows = 0;
    std::size_t pitch = 0;
    int device = -1;
    origin on_device;
    std::uint32_t* host_state = nullptr;
    vacancy why;
    bool keeps_capacity = false;  // Since it reserved, cleared or appended.
  };

  holding take(vacancy::cause_type cause, site at) noexcept {
    holding empty;
    empty.why = allocated() ? vacancy{cause, at, held_.on_device.id} : held_.why;
    return std::exchange(held_, empty);
  }
  void hold(record& entry, const origin& views) noexcept;
  allocation copy_as(count size, count rows, std::size_t capacity, site at) const;
  allocation copy_to_new(buffer_info wanted, const supply& from, site at) const;
  void* release_copy(site at);
  [[noreturn]] void throw_unallocated(site at) const;

  holding held_;
};

}  // namespace cuguard::detail

// A memory resource of CCCL's or RMM's as one of cuguard's. It goes by the shape of the calls, which CCCL
// renamed in 3.1, and so needs neither library's own headers for resources.
#pragma once

#include <cuguard/memory_resource.hpp>

#include <cuda/stream_ref>

namespace cuguard::detail {

inline constexpr std::size_t resource_alignment = 256;

/// RMM also hands its resources around as pointers.
template <class Resource>
auto& resource_in(Resource& held) {
  if constexpr (std::is_pointer_v<Resource>) {
    return *held;
  } else {
    return held;
  }
}

template <class Held>
using resource_type = std::remove_pointer_t<std::remove_reference_t<Held>>;

template <class Resource, class = void>
inline constexpr bool takes_stream_first = false;
template <class Resource>
inline constexpr bool
    takes_stream_first<Resource, std::void_t<decltype(std::declval<Resource&>().allocate(
                                     std::declval<cuda::stream_ref>(), std::size_t{}, std::size_t{}))>> =
        true;

template <class Resource, class = void>
inline constexpr bool takes_stream_last = false;
template <class Resource>
inline constexpr bool
    takes_stream_last<Resource, std::void_t<decltype(std::declval<Resource&>().allocate_async(
                                    std::size_t{}, std::size_t{}, std::declval<cuda::stream_ref>()))>> = true;

template <class Held>
inline constexpr bool is_cccl_resource =
    takes_stream_first<resource_type<Held>> || takes_stream_last<resource_type<Held>>;

/// `Held` is a resource, or a reference or a pointer to one.
template <class Held>
class cccl_resource final : public memory_resource {
 public:
  explicit cccl_resource(Held held) : held_(std::forward<Held>(held)) {}

  void* allocate(std::size_t bytes, cudaStream_t on) override {
    if constexpr (takes_stream_first<resource_type<Held>>) {
      return resource_in(held_).allocate(cuda::stream_ref(on), bytes, resource_alignment);
    } else {
      return resource_in(held_).allocate_async(bytes, resource_alignment, cuda::stream_ref(on));
    }
  }

  void deallocate(void* pointer, std::size_t bytes, cudaStream_t on) noexcept override {
    if constexpr (takes_stream_first<resource_type<Held>>) {
      resource_in(held_).deallocate(cuda::stream_ref(on), pointer, bytes, resource_alignment);
    } else {
      resource_in(held_).deallocate_async(pointer, bytes, resource_alignment, cuda::stream_ref(on));
    }
  }

 private:
  Held held_;
};

}  // namespace cuguard::detail

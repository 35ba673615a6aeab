// Thrust's copies on the emulator: of ranges, and of the one element behind a `device_reference`.
#pragma once

#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/cuda/detail/cross_system.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#include <algorithm>
#include <cuguard/emulator/thrust/kernels.hpp>

THRUST_NAMESPACE_BEGIN
namespace detail {

// Its header includes this one.
template <class T, class System>
class temporary_array;

}  // namespace detail

namespace cuda_cub {

template <class Policy, class Input, class Size, class Output>
Output copy_n(execution_policy<Policy>& policy, Input first, Size count, Output result) {
  namespace emulator = cuguard::detail::emulator;
  if constexpr (is_indirectly_trivially_relocatable_to<Input, Output>::value) {
    if (!emulator::in_kernel() && count > 0) {
      const auto* const source = thrust::raw_pointer_cast(&*first);
      throw_on_error(cudaMemcpyAsync(thrust::raw_pointer_cast(&*result), source, count * sizeof *source,
                                     cudaMemcpyDeviceToDevice, cuda_cub::stream(policy)),
                     "failed to copy");
      emulator::finish_algorithm(policy);
      return result + count;
    }
  }
  emulator::run_in_parallel(policy, count, [=](std::ptrdiff_t i) {
    thrust::raw_reference_cast(*(result + i)) = thrust::raw_reference_cast(*(first + i));
  });
  return result + count;
}

template <class Policy, class Input, class Output>
Output copy(execution_policy<Policy>& policy, Input first, Input last, Output result) {
  return cuda_cub::copy_n(policy, first, last - first, result);
}

/// The one copy between host and device that the toolkit keeps for nvcc: to the host, and not as bytes.
template <class Device, class Host, class Input, class Size, class Output>
Output cross_system_copy_n(execution_policy<Device>& device, thrust::cpp::execution_policy<Host>& host,
                           Input first, Size count, Output result, thrust::detail::false_type) {
  using T = typename std::iterator_traits<Input>::value_type;
  thrust::detail::temporary_array<T, Device> on_device(0, device, count);
  thrust::detail::temporary_array<T, Host> on_host(host, count);
  T* const gathered = on_device.data().get();
  cuguard::detail::emulator::run_in_parallel(device, count, [=](std::ptrdiff_t i) {
    ::new (static_cast<void*>(gathered + i)) T(thrust::raw_reference_cast(*(first + i)));
  });
  throw_on_error(trivial_copy_from_device(on_host.data().get(), gathered, count, cuda_cub::stream(device)),
                 "failed to copy");
  return std::copy_n(on_host.data().get(), count, result);
}

/// The policy with which to reach one element in the memory of `System`. A reference to an element has no
/// policy, and passes a null one. So where that would have named a stream, this waits for all.
template <class System>
auto policy_for_element() {
  if constexpr (std::is_base_of_v<execution_policy<System>, System>) {
    if (!std::is_empty_v<System> && !cuguard::detail::emulator::in_kernel())
      throw_on_error(cudaDeviceSynchronize(), "failed to synchronize");
    return tag{};
  } else {
    return thrust::cpp::tag{};
  }
}

template <class Policy, class Target, class Source>
void assign_value(execution_policy<Policy>&, Target target, Source source) {
  if (cuguard::detail::emulator::in_kernel()) {
    *thrust::raw_pointer_cast(target) = *thrust::raw_pointer_cast(source);
  } else {
    tag device = policy_for_element<Policy>();
    cuda_cub::copy_n(device, thrust::raw_pointer_cast(source), 1, thrust::raw_pointer_cast(target));
  }
}

template <class TargetSystem, class SourceSystem, class Target, class Source>
void assign_value(cross_system<TargetSystem, SourceSystem>&, Target target, Source source) {
  if (cuguard::detail::emulator::in_kernel()) {
    *thrust::raw_pointer_cast(target) = *thrust::raw_pointer_cast(source);
  } else {
    auto from = policy_for_element<SourceSystem>();
    auto to = policy_for_element<TargetSystem>();
    copy_n(cross_system<decltype(from), decltype(to)>(from, to), thrust::raw_pointer_cast(source), 1,
           thrust::raw_pointer_cast(target));
  }
}

template <class Policy, class Pointer>
auto get_value(execution_policy<Policy>&, Pointer source) {
  using T = std::remove_cv_t<std::remove_reference_t<decltype(*thrust::raw_pointer_cast(source))>>;
  if (cuguard::detail::emulator::in_kernel()) return T(*thrust::raw_pointer_cast(source));
  alignas(T) unsigned char bytes[sizeof(T)];
  T* const value = reinterpret_cast<T*>(bytes);
  tag device = policy_for_element<Policy>();
  throw_on_error(
      trivial_copy_from_device(value, thrust::raw_pointer_cast(source), 1, cuda_cub::stream(device)),
      "failed to copy");
  return T(*value);
}

template <class Policy, class First, class Second>
void iter_swap(execution_policy<Policy>&, First a, Second b) {
  tag device = policy_for_element<Policy>();
  cuguard::detail::emulator::run_alone(device, [=] {
    using std::swap;
    swap(*thrust::raw_pointer_cast(a), *thrust::raw_pointer_cast(b));
  });
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END

#pragma once

#include <cstddef>
#include <new>

namespace cuguard::detail {

/// The one instance of T. It is never destroyed, because global buffers die in any order after `main`.
template <class T>
T& forever() {
  alignas(T) static std::byte storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

}  // namespace cuguard::detail

#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace cuguard::detail::emulator {

/// Unlike a vector, a large one takes memory only where it is written.
template <class T>
class zeroed_array {
 public:
  zeroed_array() = default;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers
  explicit zeroed_array(std::size_t count) : items_(static_cast<T*>(std::calloc(count, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }

  explicit operator bool() const noexcept { return items_ != nullptr; }
  T& operator[](std::size_t index) const noexcept { return items_.get()[index]; }

 private:
  struct release {
    void operator()(T* items) const noexcept { std::free(static_cast<void*>(items)); }
  };

  std::unique_ptr<T, release> items_;
};

}  // namespace cuguard::detail::emulator

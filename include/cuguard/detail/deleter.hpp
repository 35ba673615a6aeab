// The function that frees adopted memory, with its type hidden. Unlike a std::function it may be move-only.
#pragma once

#include <utility>

namespace cuguard::detail {

class any_deleter {
 public:
  virtual ~any_deleter() = default;
  virtual void operator()(void* pointer) noexcept = 0;
};

template <class T, class Function>
class typed_deleter final : public any_deleter {
 public:
  explicit typed_deleter(Function function) : function_(std::move(function)) {}
  void operator()(void* pointer) noexcept override { static_cast<void>(function_(static_cast<T*>(pointer))); }

 private:
  Function function_;
};

}  // namespace cuguard::detail

#pragma once

#include <cstdint>

namespace cuguard::detail::emulator {

/// A running hash, for telling whether two sequences are the same without keeping either.
class digest {
 public:
  void add(std::uint64_t word) noexcept {
    value_ = (value_ ^ word) * 0x9e37'79b9'7f4a'7c15;
    value_ ^= value_ >> 32;
  }

  std::uint64_t value() const noexcept { return value_; }

 private:
  std::uint64_t value_ = 1;
};

}  // namespace cuguard::detail::emulator

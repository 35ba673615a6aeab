// A place in a kernel, with the calls that led there, as one small number.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "symbols/source_lines.hpp"

namespace cuguard::detail::emulator {

/// 0 is the start of a thread.
using call_path = std::uint32_t;

/// The caller of each member holds the machine's lock.
class call_paths {
 public:
  static call_paths& all() {
    static auto& only = *new call_paths;
    return only;
  }

  call_path extend(call_path from, const void* return_address) {
    recent_step& recent = recent_[hash(from, return_address) % recent_.size()];
    if (recent.taken.return_address != return_address || recent.taken.from != from)
      recent = {{from, return_address}, find_or_add({from, return_address})};
    return recent.to;
  }

  call_path caller_of(call_path path) const noexcept { return steps_[path].from; }
  user_lines lines_of(call_path path) const;

  static std::size_t hash(call_path from, const void* return_address) noexcept {
    return (reinterpret_cast<std::uintptr_t>(return_address) >> 2) + std::size_t{from} * 97;
  }

 private:
  struct step {
    call_path from;
    const void* return_address;
  };
  struct recent_step {
    step taken;
    call_path to;
  };

  call_path find_or_add(step taken);

  std::vector<step> steps_ = std::vector<step>(1);
  std::map<std::pair<call_path, const void*>, call_path> by_step_;
  std::array<recent_step, 4096> recent_{};
};

}  // namespace cuguard::detail::emulator

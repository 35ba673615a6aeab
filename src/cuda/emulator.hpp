// What the library tells the emulator. On a GPU these do nothing.
#pragma once

#include <cuguard/detail/site.hpp>
#include <cuguard/emulator/findings.hpp>

#include <algorithm>

namespace cuguard::detail {

inline bool runs_on_emulator() noexcept { return cuguard_emulator_has_started != nullptr; }

/// Within its scope, the emulator knows on whose behalf the thread calls CUDA.
class calling_for {
 public:
  explicit calling_for(emulator::author by, site at = {}) noexcept {
    if (!runs_on_emulator()) return;
    emulator::caller& current = *cuguard_emulator_caller();
    outer_ = current;
    current.by = std::max(current.by, by);
    if (at.file != nullptr) current = {current.by, at.file, at.line};
  }
  calling_for(const calling_for&) = delete;
  calling_for& operator=(const calling_for&) = delete;
  ~calling_for() {
    if (runs_on_emulator()) *cuguard_emulator_caller() = outer_;
  }

 private:
  emulator::caller outer_;
};

}  // namespace cuguard::detail

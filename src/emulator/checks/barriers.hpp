// Barriers that only some of a block's live threads reach, while the others wait at another.
#pragma once

#include <map>

#include "checks/launch_facts.hpp"

namespace cuguard::detail::emulator {

class barrier_check {
 public:
  /// `first` is the thread that began to wait first.
  void note_arrival(const access& first, const access& arrival) {
    if (arrival.site != first.site) pairs_.try_emplace({first.site, arrival.site}, first, arrival);
  }

  void report(const launch_facts& launch) const;

 private:
  std::map<std::pair<call_path, call_path>, std::pair<access, access>> pairs_;
};

}  // namespace cuguard::detail::emulator

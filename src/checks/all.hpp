#pragma once

#include "checks/check.hpp"
#include "records/source_files.hpp"

namespace cuguard::detail {

const std::vector<check*>& all_checks();

/// For example `tell_checks(&check::before_use, work)`.
template <class Event, class... Arguments>
void tell_checks(Event event, Arguments&&... arguments) {
  if (!checks_are_on()) return;
  for (check* each : all_checks()) (each->*event)(arguments...);
}

}  // namespace cuguard::detail

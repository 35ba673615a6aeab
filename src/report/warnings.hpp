#pragma once

#include "report/report.hpp"

namespace cuguard::detail {

/// Passes on what is only likely a mistake, once for each line and kind. Throws it if CUGUARD_WARNINGS=error.
void warn(const report& finding, site at);

std::function<void(const error&)> exchange_warning_handler(std::function<void(const error&)> handler);

}  // namespace cuguard::detail

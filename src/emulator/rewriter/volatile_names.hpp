#pragma once

#include <map>

#include "rewriter/device_code.hpp"

namespace cuguard::detail::emulator {

/// The variables and parameters that one function declares with `volatile`, or initialises with such a cast.
class volatile_names {
 public:
  volatile_names(const source& code, const device_function& function);

  /// Whether the token at `index` names one of them, and comes after its declaration.
  bool is_use(std::size_t index) const;

 private:
  const source& code_;
  /// Where each name is declared.
  std::multimap<std::string_view, std::size_t> declarations_;
};

}  // namespace cuguard::detail::emulator

#include "checks/call_paths.hpp"

namespace cuguard::detail::emulator {

call_path call_paths::find_or_add(step taken) {
  const auto [entry, is_new] =
      by_step_.try_emplace({taken.from, taken.return_address}, static_cast<call_path>(steps_.size()));
  if (is_new) steps_.push_back(taken);
  return entry->second;
}

user_lines call_paths::lines_of(call_path path) const {
  std::vector<const void*> return_addresses;
  for (; path != 0; path = steps_[path].from) return_addresses.push_back(steps_[path].return_address);
  return find_user_lines(return_addresses);
}

}  // namespace cuguard::detail::emulator

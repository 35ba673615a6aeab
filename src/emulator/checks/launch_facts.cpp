#include "checks/launch_facts.hpp"

#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

std::string coordinates(std::uint64_t rank, dim3 extent) {
  return text_of('(', rank % extent.x, ',', rank / extent.x % extent.y, ',', rank / extent.x / extent.y, ')');
}

std::string extent_of(dim3 extent, const char* noun) {
  if (extent.y == 1 && extent.z == 1) return amount(extent.x, noun);
  return text_of(extent.x, 'x', extent.y, extent.z == 1 ? "" : text_of('x', extent.z), ' ', noun, 's');
}

}  // namespace

user_lines launch_facts::lines_of(const access& made) const {
  const user_lines found = call_paths::all().lines_of(made.site);
  return found.innermost_first.empty() ? launched.lines() : found;
}

std::string launch_facts::where(const access& made) const {
  return text_of(call_paths::all().lines_of(made.site).text(), ", block ",
                 coordinates(made.block - blocks.first, call.shape().grid), ", thread ",
                 coordinates(made.thread, call.shape().block));
}

std::string launch_facts::summary() const {
  const std::string name = plain_name(find_symbol(call.kernel()));
  return text_of(launched.lines().text(), name.empty() ? "" : ", kernel " + name, ", ",
                 extent_of(call.shape().grid, "block"), " of ", extent_of(call.shape().block, "thread"),
                 ", device ", device);
}

}  // namespace cuguard::detail::emulator

#include <algorithm>
#include <cfenv>
#include <cuguard/emulator/rounding.hpp>
#include <iterator>

#include "device/fatal.hpp"

namespace cuguard::detail::emulator {
namespace {

// In the order of `rounding`.
constexpr int cpu_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

bool cpu_obeys_rounding_mode() noexcept {
  const int previous = std::fegetround();
  std::fesetround(FE_UPWARD);
  const float sum = opaque(opaque(1.0F) + opaque(0x1p-40F));
  std::fesetround(previous);
  return sum > 1;
}

}  // namespace

rounding exchange_rounding(rounding mode) noexcept {
  static const bool is_obeyed = cpu_obeys_rounding_mode();
  if (!is_obeyed)
    fatal("arithmetic in _rz, _ru or _rd needs the CPU's rounding modes, which valgrind ignores");
  const int* previous = std::find(std::begin(cpu_modes), std::end(cpu_modes), std::fegetround());
  std::fesetround(cpu_modes[static_cast<int>(mode)]);
  return static_cast<rounding>(previous - cpu_modes);
}

}  // namespace cuguard::detail::emulator

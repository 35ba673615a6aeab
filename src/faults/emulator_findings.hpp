// What the emulator's own checks find becomes the library's faults and warnings. On a GPU there is none.
#pragma once

namespace cuguard::detail {

/// From now on the emulator prints nothing itself.
void claim_emulator_findings() noexcept;

bool has_emulator_findings() noexcept;
void queue_emulator_findings();

}  // namespace cuguard::detail

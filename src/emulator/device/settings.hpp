#pragma once

#include <chrono>

namespace cuguard::detail::emulator {

/// False if CUGUARD_EMULATOR_CHECKS is `off`.
bool checks_are_allowed();

/// Says that the process has code whose accesses can be checked.
void note_watched_code() noexcept;

/// Whether there is anything to check, and leave to do so.
bool checks_are_on();

/// CUGUARD_EMULATOR_SPIN_SECONDS. With 0, no spin is reported.
std::chrono::duration<double> spin_limit();

}  // namespace cuguard::detail::emulator

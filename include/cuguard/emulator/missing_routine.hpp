// What a call does when the emulator does not have the routine.
#pragma once

namespace cuguard::detail::emulator {

/// Stops the program with the routine's name and the caller's line. `family` is what it belongs to, such as
/// "cuBLAS".
[[noreturn]] void stop_at_missing_routine(const char* family, const char* routine) noexcept;

}  // namespace cuguard::detail::emulator

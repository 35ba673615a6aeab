#pragma once

namespace cuguard::detail::emulator {

class machine;

/// For a program that does not use the library, which sees to this itself: as the process ends, runs the work
/// that nothing has waited for, and makes an exit status of 0 into 1 if a fault was printed.
void watch_for_process_end(machine& m);

}  // namespace cuguard::detail::emulator

#pragma once

#include <functional>

namespace cuguard::detail::emulator {

/// Starts a thread that lasts as long as the process. It takes no signal that is meant for the program's own
/// threads. Throws `std::system_error` if the system has no thread to give.
void start_own_thread(std::function<void()> body);

}  // namespace cuguard::detail::emulator

#pragma once

#include "runtime/stream.hpp"

namespace cuguard::detail::emulator {

class kernel_call;

/// An operation that runs a kernel, under the checks if they are on. A copy of it is a run of its own.
operation kernel_operation(memory_table& memory, std::shared_ptr<const kernel_call> call, int device);

}  // namespace cuguard::detail::emulator

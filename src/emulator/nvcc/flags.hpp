// The host compiler's options. Those for .cu files match what cmake/cuguard-emulator.cmake gives a target.
#pragma once

#include "nvcc/installation.hpp"
#include "nvcc/request.hpp"

namespace cuguard::detail::emulator::nvcc {

/// The compiler and its options for a source file, without input and output.
command_line compiler_for(language kind, const request& wanted, const installation& parts);

/// The command that links `inputs`, which are files and options, with the core and the emulator.
command_line link_command(const command_line& inputs, const std::string& output, const request& wanted,
                          const installation& parts);

}  // namespace cuguard::detail::emulator::nvcc

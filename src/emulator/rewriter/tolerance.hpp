// nvcc accepts some code that a host compiler refuses, and gives the expected result for some that C++ leaves
// undefined. A program that is right on a card must be right here too.
#pragma once

#include "rewriter/compiler.hpp"
#include "rewriter/source.hpp"

namespace cuguard::detail::emulator {

/// For `*(int*)&x` and `reinterpret_cast<float4*>(p)`. Kernels call functions in other files, so all get
/// this.
inline constexpr std::string_view allow_type_punning = "-fno-strict-aliasing";

/// Returns the options that make the compiler of a .cu file as tolerant, and adds to the file what they need.
command_line tolerate_as_nvcc(source& code, const compile_command& command);

}  // namespace cuguard::detail::emulator

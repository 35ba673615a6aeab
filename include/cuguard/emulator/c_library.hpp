// The C functions that behave differently in a kernel: `printf`, `assert` and `clock`.
#pragma once

// Renaming the symbols, unlike a macro, leaves `std::printf` and members of these names alone. The
// replacements call the C library's own functions when the caller is host code.
#pragma redefine_extname printf cuguard_emulated_printf
#pragma redefine_extname __assert_fail cuguard_emulated_assert_fail
#pragma redefine_extname clock cuguard_emulated_clock

// A .cu file has these without asking, as it does with nvcc.
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

namespace cuguard::detail::emulator {

/// Real time, in cycles of the emulated device's clock. A thread that keeps asking lets others run.
long long device_cycles() noexcept;

}  // namespace cuguard::detail::emulator

inline long long clock64() noexcept { return cuguard::detail::emulator::device_cycles(); }

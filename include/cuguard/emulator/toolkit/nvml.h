// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nvml.h>)
#include_next <nvml.h>
#else
#pragma message "cuguard emulator: NVML is not installed, so nvml.h declares nothing"
#endif

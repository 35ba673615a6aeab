// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nvrtc.h>)
#include_next <nvrtc.h>
#else
#pragma message "cuguard emulator: NVRTC is not installed, so nvrtc.h declares nothing"
#endif

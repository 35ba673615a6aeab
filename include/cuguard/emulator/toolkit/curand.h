// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<curand.h>)
#include_next <curand.h>
#else
#pragma message "cuguard emulator: cuRAND is not installed, so curand.h declares nothing"
#endif

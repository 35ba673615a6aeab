// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cufftXt.h>)
#include_next <cufftXt.h>
#else
#pragma message "cuguard emulator: cuFFT is not installed, so cufftXt.h declares nothing"
#endif

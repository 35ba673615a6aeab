// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cufft.h>)
#include_next <cufft.h>
#else
#pragma message "cuguard emulator: cuFFT is not installed, so cufft.h declares nothing"
#endif

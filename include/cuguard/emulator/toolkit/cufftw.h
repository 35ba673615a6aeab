// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cufftw.h>)
#include_next <cufftw.h>
#else
#pragma message "cuguard emulator: cuFFT is not installed, so cufftw.h declares nothing"
#endif

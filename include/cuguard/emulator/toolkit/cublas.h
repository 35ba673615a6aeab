// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cublas.h>)
#include_next <cublas.h>
#else
#pragma message "cuguard emulator: cuBLAS is not installed, so cublas.h declares nothing"
#endif

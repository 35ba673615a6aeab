// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cublasXt.h>)
#include_next <cublasXt.h>
#else
#pragma message "cuguard emulator: cuBLAS is not installed, so cublasXt.h declares nothing"
#endif

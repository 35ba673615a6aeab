// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cusolverDn.h>)
#include_next <cusolverDn.h>
#else
#pragma message "cuguard emulator: cuSOLVER is not installed, so cusolverDn.h declares nothing"
#endif

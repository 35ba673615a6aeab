// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nccl.h>)
#include_next <nccl.h>
#else
#pragma message "cuguard emulator: NCCL is not installed, so nccl.h declares nothing"
#endif

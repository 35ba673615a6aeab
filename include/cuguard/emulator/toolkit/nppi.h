// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nppi.h>)
#include_next <nppi.h>
#else
#pragma message "cuguard emulator: NPP is not installed, so nppi.h declares nothing"
#endif

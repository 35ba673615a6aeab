// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cusparse_v2.h>)
#include_next <cusparse_v2.h>
#else
#pragma message "cuguard emulator: cuSPARSE is not installed, so cusparse_v2.h declares nothing"
#endif

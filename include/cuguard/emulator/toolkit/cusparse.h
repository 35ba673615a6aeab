// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<cusparse.h>)
#include_next <cusparse.h>
#else
#pragma message "cuguard emulator: cuSPARSE is not installed, so cusparse.h declares nothing"
#endif

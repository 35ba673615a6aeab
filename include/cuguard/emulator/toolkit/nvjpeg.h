// The library's own header, where it is installed. Calling one of its routines stops the program.
#pragma once
#pragma GCC system_header

#if __has_include_next(<nvjpeg.h>)
#include_next <nvjpeg.h>
#else
#pragma message "cuguard emulator: nvJPEG is not installed, so nvjpeg.h declares nothing"
#endif

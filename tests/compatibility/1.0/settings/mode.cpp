#include <cuguard/cuguard.hpp>

#ifdef EXPECTED
static_assert(CUGUARD_CHECKS == EXPECTED);
#endif

#if defined(EMULATED) != defined(CUGUARD_EMULATOR)
#error "CUGUARD_EMULATOR is defined in emulated targets, and in no others"
#endif

int main() { return cuguard::live_allocations().device_bytes == 0 ? 0 : 1; }

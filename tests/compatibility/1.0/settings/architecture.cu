#if defined(CUGUARD_EMULATOR_ARCH) && CUGUARD_EMULATOR_ARCH == 0
#ifdef __CUDA_ARCH__
#error "CUGUARD_EMULATOR_ARCH=0 leaves __CUDA_ARCH__ undefined"
#endif
#elif defined(CUGUARD_EMULATOR_ARCH)
static_assert(__CUDA_ARCH__ == CUGUARD_EMULATOR_ARCH);
#endif

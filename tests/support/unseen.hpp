// For tests of what the library does on a card, where the emulator's own checks would speak first.
#pragma once

#include <cuguard/detail/config.hpp>

#ifdef CUGUARD_EMULATOR
/// Keeps the emulator from checking a kernel's own accesses.
#define UNSEEN CUGUARD_UNSEEN
#define EMULATOR_SEES_ACCESSES CUGUARD_WATCHED
#else
#define UNSEEN
#define EMULATOR_SEES_ACCESSES 0
#endif

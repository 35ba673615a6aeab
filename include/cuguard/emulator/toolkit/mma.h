// Shadows the header of the same name, to say at build time what the emulator cannot run.
#pragma once
#error "cuguard emulator: tensor cores (mma.h) are not supported"

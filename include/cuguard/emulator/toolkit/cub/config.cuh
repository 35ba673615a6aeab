// Shadows the header of the same name, to say at build time what the emulator cannot run.
#pragma once
#error "cuguard emulator: CUB is not supported, and Thrust only with THRUST_DEVICE_SYSTEM_CPP"

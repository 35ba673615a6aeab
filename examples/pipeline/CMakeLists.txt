# Thrust cannot sort through raw device pointers on the emulator.
cuguard_add_application(pipeline RAW_NEEDS_GPU)

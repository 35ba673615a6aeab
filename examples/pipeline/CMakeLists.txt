# Thrust cannot sort through raw device pointers on the emulator.
cuguard_add_application(pipeline RAW_NEEDS_GPU)
# Thrust's device_reference binds a reference to a null pointer.
target_compile_options(pipeline_emulated PRIVATE -fno-sanitize=null)

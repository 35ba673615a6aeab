cuguard_add_application(pipeline)
# Thrust's device_reference binds a reference to a null pointer.
target_compile_options(pipeline_emulated PRIVATE -fno-sanitize=null)

# No release variant: the second half of the demo needs the checks.
cuguard_add_tested_variants(jacobi SOURCES jacobi.cu VARIANTS checked emulated)

if(no_gpu)
  add_custom_target(demo COMMAND jacobi_emulated USES_TERMINAL VERBATIM)
else()
  # The device query can see a GPU that the runtime cannot use, for instance under an old driver.
  add_custom_target(demo
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/run.sh"
            $<TARGET_FILE:with_gpu> $<TARGET_FILE:jacobi_checked> $<TARGET_FILE:jacobi_emulated>
    USES_TERMINAL VERBATIM)
  add_dependencies(demo with_gpu jacobi_checked jacobi_emulated)
endif()

# No release variant: the off-by-one needs the checks.
cuguard_add_tested_variants(jacobi SOURCES jacobi.cu VARIANTS checked emulated)
# Only the emulator finds races.
cuguard_add_tested_variants(demo_race SOURCES race.cu VARIANTS emulated)
set_tests_properties(demo_race.emulated PROPERTIES SKIP_RETURN_CODE 77)

if(no_gpu)
  add_custom_target(demo COMMAND jacobi_emulated COMMAND demo_race_emulated USES_TERMINAL VERBATIM)
else()
  # The device query can see a GPU that the runtime cannot use, for instance under an old driver.
  add_custom_target(demo
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/run.sh"
            $<TARGET_FILE:with_gpu> $<TARGET_FILE:jacobi_checked> $<TARGET_FILE:jacobi_emulated>
    COMMAND demo_race_emulated
    USES_TERMINAL VERBATIM)
  add_dependencies(demo with_gpu jacobi_checked jacobi_emulated)
endif()
# The README goes on to use it.
add_dependencies(demo cuguard_nvcc)

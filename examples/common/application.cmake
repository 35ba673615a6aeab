# The variants of the application in the current directory, each as a test. Its raw.cu does not depend on
# cuguard's mode, so both GPU variants share the object library <name>_raw. With RAW_NEEDS_GPU the emulated
# variant goes without that file.
function(cuguard_add_application name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "RAW_NEEDS_GPU" "" "")
  # Left to itself, nvcc may fuse different products in the two versions, and their last bits would differ.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)

  add_library(${name}_raw OBJECT raw.cu)
  set(sources main.cpp ported.cu)
  cuguard_add_tested_variants(${name} SOURCES ${sources} LIBRARIES ${name}_raw VARIANTS checked release)
  if(NOT arg_RAW_NEEDS_GPU)
    list(APPEND sources raw.cu)
  endif()
  cuguard_add_variants(${name} SOURCES ${sources} VARIANTS emulated)
  cuguard_add_emulated_test(${name}.emulated ${name}_emulated)
endfunction()

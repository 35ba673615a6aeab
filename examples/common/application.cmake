# The variants of the application in the current directory, each as a test. Its raw.cu does not depend on
# cuguard's mode, so both GPU variants share the object library <name>_raw.
function(cuguard_add_application name)
  # Left to itself, nvcc may fuse different products in the two versions, and their last bits would differ.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)

  set(sources main.cpp ported.cu)
  if(has_nvcc)
    add_library(${name}_raw OBJECT raw.cu)
    cuguard_add_tested_variants(${name} SOURCES ${sources} LIBRARIES ${name}_raw VARIANTS checked release)
  endif()
  cuguard_add_variants(${name} SOURCES ${sources} raw.cu VARIANTS emulated)
  cuguard_add_emulated_test(${name}.emulated ${name}_emulated)
endfunction()

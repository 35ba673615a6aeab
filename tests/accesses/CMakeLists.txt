# The emulator's checks of every access in an unchanged kernel.
cuguard_add_emulated_library(accesses_library SHARED library.cu)
cuguard_add_suite(accesses
  arrays_test.cu
  cccl_test.cu
  ordering_test.cu
  plain_program_test.cpp
  pointers_test.cu
  races_test.cu
  unwritten_test.cu
  LIBRARIES accesses_library VARIANTS emulated EMULATED_PROPERTIES TIMEOUT 120)
# As Ubuntu's compiler has it. Copies must be checked all the same.
target_compile_options(accesses_emulated PRIVATE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)

# A program without cuguard, as accesses_plain_<build>. The tests of a build that is not listed are skipped.
set(plain_source "${CMAKE_CURRENT_SOURCE_DIR}/plain_program.cu")
set(plain_builds "")
find_program(CUGUARD_CLANG clang++)
if(CUGUARD_EMULATOR_CHECKS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*(address|thread)")
  foreach(level O0 O3)
    cuguard_add_emulated_executable(accesses_plain_${level} plain_program.cu)
    target_compile_options(accesses_plain_${level} PRIVATE -${level})
    # The generator expression keeps a directory for the configuration out of the path.
    set_target_properties(accesses_plain_${level} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
    add_dependencies(accesses_emulated accesses_plain_${level})
    string(APPEND plain_builds " ${level}")

    # cuguard-nvcc has none of this build's flags, so it could not link an instrumented library.
    if(CUGUARD_CLANG AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
      set(program "${CMAKE_CURRENT_BINARY_DIR}/accesses_plain_clang_${level}")
      add_custom_command(
        OUTPUT "${program}"
        COMMAND cuguard_nvcc -ccbin "${CUGUARD_CLANG}" -${level} "${plain_source}" -o "${program}"
        DEPENDS "${plain_source}" cuguard_nvcc cuguard_rewriter cuguard_emulator
        VERBATIM)
      add_custom_target(accesses_build_clang_${level} DEPENDS "${program}")
      add_dependencies(accesses_emulated accesses_build_clang_${level})
      string(APPEND plain_builds " clang_${level}")
    endif()
  endforeach()
endif()
set_property(SOURCE plain_program_test.cpp PROPERTY COMPILE_DEFINITIONS
  "PLAIN_SOURCE=\"${plain_source}\""
  "PLAIN_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\""
  "PLAIN_BUILDS=\"${plain_builds}\"")

# A library with a function for each routine that the headers of CUDA and its libraries declare. Each stops the
# program with its own name. Linked last, it is reached only for what neither the emulator nor the user defines.

set(header_directories "${_cuguard_cuda_include}" ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
                       "${public_headers}/cuguard/emulator/libraries")
set(definitions "")

# Adds the routines of one family: those that start with the regular expression `prefix`, in the given headers.
function(_cuguard_add_routines family prefix)
  set(name "(${prefix})[A-Za-z0-9_]*")
  set(names "")
  foreach(directory IN LISTS header_directories)
    list(TRANSFORM ARGN PREPEND "${directory}/" OUTPUT_VARIABLE patterns)
    file(GLOB headers ${patterns})
    foreach(header IN LISTS headers)
      file(READ "${header}" text)
      # Macros rename some routines: to a later version, or to the form for a per-thread default stream.
      string(REGEX REPLACE "_PTDS\\((${name})\\)" " \\1( \\1_ptds(" text "${text}")
      string(REGEX REPLACE "_PTSZ\\((${name})\\)" " \\1( \\1_ptsz(" text "${text}")
      string(REGEX MATCHALL "[ *\t\n]${name}( *\\(|_v[0-9][_a-z0-9]*)" found "${text}")
      list(APPEND names ${found})
    endforeach()
  endforeach()
  list(TRANSFORM names REPLACE "[ *\t\n(]" "")
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE ".+" "MISSING(\"${family}\", \\0)\n")
  string(JOIN "" definitions "${definitions}" ${names})
  set(definitions "${definitions}" PARENT_SCOPE)
endfunction()

_cuguard_add_routines("CUDA runtime" "cuda[A-Z]" cuda_runtime_api.h cuda_*_interop.h)
_cuguard_add_routines("CUDA driver" "cu[A-Z]" cuda.h cudaEGL.h cudaGL.h cudaProfiler.h cudaVDPAU.h)
_cuguard_add_routines(cuBLAS "cublas[A-Z]" cublas*.h cublas*.hpp)
_cuguard_add_routines(cuDNN "cudnn[A-Z]" cudnn*.h)
_cuguard_add_routines(cuFFT "cufft[A-Z]|fftwf?_" cufft*.h)
_cuguard_add_routines(cuRAND "curand[A-Z]" curand.h)
_cuguard_add_routines(cuSOLVER "cusolver[A-Z]" cusolver*.h)
_cuguard_add_routines(cuSPARSE "cusparse[A-Z]" cusparse*.h)
_cuguard_add_routines(NCCL "nccl[A-Z]" nccl.h)
_cuguard_add_routines(NPP "npp[is]?[A-Z]" npp*.h)
_cuguard_add_routines(nvJitLink "(__)?nvJitLink[A-Z]" nvJitLink.h)
_cuguard_add_routines(nvJPEG "nvjpeg[A-Z]" nvjpeg.h)
_cuguard_add_routines(NVML "nvml[A-Z]" nvml.h)
_cuguard_add_routines(NVRTC "nvrtc[A-Z]" nvrtc.h)

configure_file(missing_routines.cpp.in missing_routines.cpp @ONLY)
add_library(cuguard_missing_routines SHARED "${CMAKE_CURRENT_BINARY_DIR}/missing_routines.cpp")
set_target_properties(cuguard_missing_routines PROPERTIES
  EXPORT_NAME missing_routines
  CXX_VISIBILITY_PRESET default
  INTERPROCEDURAL_OPTIMIZATION OFF
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
# There are thousands of functions, and a report should name their caller's line.
target_compile_options(cuguard_missing_routines PRIVATE -O0 -g0)
target_link_libraries(cuguard_missing_routines PRIVATE cuguard_emulator)
target_link_libraries(cuguard_emulator INTERFACE cuguard_missing_routines)

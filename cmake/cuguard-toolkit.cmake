# Finds CUDA: a whole toolkit or, for the emulator, the runtime's headers alone. It leaves
#
#   _cuguard_cuda_headers   a target with the headers of the runtime and of CCCL
#   _cuguard_cuda_include   the directory of cuda_runtime_api.h
#   _cuguard_cuda_version   such as 12.6, with its first part in _cuguard_cuda_major
#   _cuguard_cuda_problem   empty, or why cuguard cannot be used
#
# A package sets _cuguard_built_for to the major version that it needs.
set(_cuguard_oldest_cuda 12.0)
set(_cuguard_cuda_problem "")

function(_cuguard_find_headers result)
  unset(found)
  find_path(found cuda_runtime_api.h HINTS ${ARGN} NO_DEFAULT_PATH NO_CACHE
            PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)
  string(REGEX REPLACE "/$" "" found "${found}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Left to itself, FindCUDAToolkit passes over a root that has no nvcc for any other that has one.
set(_cuguard_cuda_include "")
set(_cuguard_root "$ENV{CUDAToolkit_ROOT}")
if(CUDAToolkit_ROOT)
  set(_cuguard_root "${CUDAToolkit_ROOT}")
endif()
if(_cuguard_root AND NOT EXISTS "${_cuguard_root}/bin/nvcc" AND NOT CMAKE_CUDA_COMPILER_LOADED)
  _cuguard_find_headers(_cuguard_cuda_include "${_cuguard_root}")
endif()

if(NOT _cuguard_cuda_include)
  find_package(CUDAToolkit QUIET GLOBAL)
  if(CUDAToolkit_FOUND)
    list(GET CUDAToolkit_INCLUDE_DIRS 0 _cuguard_cuda_include)
  else()
    # The last is for a later run of CMake, outside the environment.
    _cuguard_find_headers(_cuguard_cuda_include "$ENV{CONDA_PREFIX}" "${_cuguard_conda_prefix}")
    if(_cuguard_cuda_include AND DEFINED ENV{CONDA_PREFIX})
      set(_cuguard_conda_prefix "$ENV{CONDA_PREFIX}" CACHE INTERNAL "The environment that had CUDA's headers")
    endif()
  endif()
endif()

if(NOT _cuguard_cuda_include OR NOT EXISTS "${_cuguard_cuda_include}/crt/host_config.h")
  if(_cuguard_built_for EQUAL 12)
    set(_cuguard_cuda_version 12.9)
  else()
    set(_cuguard_cuda_version 13.0)
  endif()
  string(CONCAT _cuguard_cuda_problem
    "cuguard needs CUDA's headers, and found none. The emulator needs nothing else of CUDA. To install them:\n"
    "  micromamba create -n cuguard -c conda-forge cuda-version=${_cuguard_cuda_version} "
    "cuda-cudart-dev_linux-64 cuda-crt-dev_linux-64\n"
    "Then activate that environment. To use a toolkit that you have, set CUDAToolkit_ROOT.")
  return()
endif()

file(STRINGS "${_cuguard_cuda_include}/cuda_runtime_api.h" _cuguard_cuda_version REGEX "^#define CUDART_VERSION ")
string(REGEX MATCH "[0-9]+" _cuguard_cuda_version "${_cuguard_cuda_version}")
math(EXPR _cuguard_cuda_major "${_cuguard_cuda_version} / 1000")
math(EXPR _cuguard_cuda_version "${_cuguard_cuda_version} % 1000 / 10")
set(_cuguard_cuda_version ${_cuguard_cuda_major}.${_cuguard_cuda_version})

# The runtime's functions and structs differ between major versions.
if(_cuguard_built_for AND NOT _cuguard_cuda_major EQUAL _cuguard_built_for)
  string(CONCAT _cuguard_cuda_problem
    "This cuguard was built for CUDA ${_cuguard_built_for}, but the project uses CUDA ${_cuguard_cuda_version}. "
    "Build cuguard with that toolkit, or choose another with CUDAToolkit_ROOT.")
elseif(_cuguard_cuda_version VERSION_LESS _cuguard_oldest_cuda)
  string(CONCAT _cuguard_cuda_problem
    "cuguard needs CUDA ${_cuguard_oldest_cuda} or later, but ${_cuguard_cuda_include} has ${_cuguard_cuda_version}. "
    "Choose another toolkit with CUDAToolkit_ROOT.")
elseif(NOT TARGET _cuguard_cuda_headers)
  add_library(_cuguard_cuda_headers INTERFACE IMPORTED GLOBAL)
  # Since CUDA 13, Thrust and libcu++ have a directory of their own, which only nvcc searches unasked.
  if(IS_DIRECTORY "${_cuguard_cuda_include}/cccl")
    target_include_directories(_cuguard_cuda_headers INTERFACE "${_cuguard_cuda_include}/cccl")
  endif()
  target_include_directories(_cuguard_cuda_headers INTERFACE "${_cuguard_cuda_include}")
  if(TARGET CUDA::toolkit)
    target_link_libraries(_cuguard_cuda_headers INTERFACE CUDA::toolkit)
  endif()
endif()

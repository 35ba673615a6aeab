file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")

add_test(NAME docs.links
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check_links.sh"
          "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/CONTRIBUTING.md" ${pages})
set_tests_properties(docs.links PROPERTIES LABELS docs)

# Its programs are built with none of this build's flags, so they could not link a sanitized library.
if(CUGUARD_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
  add_test(NAME docs.first-project.followed
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/follow_page.sh" "${PROJECT_SOURCE_DIR}/docs/first-project.md"
            "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/followed")
  if(CMAKE_CUDA_COMPILER_LOADED)
    cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  else()
    cmake_path(GET _cuguard_cuda_include PARENT_PATH toolkit)
  endif()
  # Installing writes a manifest into the build directory.
  set_tests_properties(docs.first-project.followed PROPERTIES LABELS docs RESOURCE_LOCK manifest ENVIRONMENT
    "CMAKE=${CMAKE_COMMAND};CONFIG=$<CONFIG>;CXX=${CMAKE_CXX_COMPILER};CUDAToolkit_ROOT=${toolkit}")
endif()

if(NOT CMAKE_CUDA_COMPILER_LOADED)
  return()
endif()

# One test for each of README.md and docs/*.md, which extracts the page's ```cpp blocks and compiles them with
# nvcc. It reads the page when it runs, and errors point at the page's own lines. Samples are not run.
#
# How to write a sample. Its fences start in the first column, and it is one of:
#
#   a program      has `int main(`. It is compiled alone, so it needs its own #includes.
#   declarations   has a line that starts with #include, __global__, __device__, __host__, __constant__,
#                  template, struct, class, namespace or void. It goes at file scope, where the page's later
#                  samples can use it.
#   statements     anything else. It becomes the body of a function of its own.
#   both           declarations, then the line `// On the host:`, then statements.
#
# All but the programs share one translation unit for the page, which has <cuguard/cuguard.hpp>, <cstdio> and
# <vector>. Code that is not meant to compile goes in a comment or a ```text block, and signatures in a
# ```hpp block.
set(compile "${CMAKE_CUDA_COMPILER}" -std=c++17 --extended-lambda "-I${PROJECT_SOURCE_DIR}/include")
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND compile "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

foreach(page "${PROJECT_SOURCE_DIR}/README.md" ${pages})
  cmake_path(GET page STEM LAST_ONLY name)
  add_test(NAME docs.${name}
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${name}"
            "-DCOMPILE=${compile}" -P "${CMAKE_CURRENT_SOURCE_DIR}/compile_samples.cmake")
  set_tests_properties(docs.${name} PROPERTIES LABELS docs)
endforeach()

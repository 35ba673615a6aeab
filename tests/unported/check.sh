#!/usr/bin/env bash
# Runs the function that the argument names, in a copy of program/. CMakeLists.txt sets the environment.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
rm -rf "$WORK"
mkdir -p "$WORK/temporary files"
cp -r "$here/program" "$WORK/my program"
cd "$WORK/my program"

unset CMAKE_BUILD_TYPE CXXFLAGS CUDAFLAGS MAKEFLAGS NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
export TMPDIR="$WORK/temporary files" CMAKE_BUILD_PARALLEL_LEVEL=1 CUDAARCHS=75-virtual
[[ ${CMAKE_GENERATOR:-} == Ninja ]] || export CMAKE_GENERATOR="Unix Makefiles"
solver=(solver/fill.cu solver/sum.cpp solver/devices.c)

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# prints <text> <command>...: the command succeeds, and its output has the text.
prints() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2} exited with $?: $output"
  [[ $output == *"$1"* ]] || fail "${*:2} printed '$output', without '$1'"
}

# refuses <text> <command>...: the command fails, and its output has the text.
refuses() {
  local output
  if output=$("${@:2}" 2>&1); then fail "${*:2} succeeded: $output"; fi
  [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || fail "${*:2} printed '$output', without '$1'"
}

# passes_on <text> <option>...: the host compiler's command line has the text.
passes_on() { prints "$1" "$DRIVER" --dryrun main.cu "${@:2}"; }

line_of() { grep -n "$1" blas.cu | cut -d: -f1; }

expect_no_temporary_files() {
  local left
  left=$(find "$TMPDIR" -mindepth 1 && find . -name '*.ii')
  [[ -z $left ]] || fail "temporary files are left: $left"
}

install_and_move() {
  "$CMAKE" --install "$BUILD" --config "$CONFIG" --prefix "$WORK/first" >/dev/null
  mv "$WORK/first" "$WORK/moved prefix"
}

configure() {
  "$CMAKE" -Werror=dev --no-warn-unused-cli -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCUDAToolkit_ROOT="$TOOLKIT" \
    -DCMAKE_CUDA_COMPILER="$REAL_NVCC" -DCMAKE_PREFIX_PATH="$WORK/moved prefix" "$@"
}

options() {
  passes_on "-I a -I b -I c -I d -I 'e f' -I g" -Ia -I b -I=c --include-path "d,e f" --include-path=g
  passes_on "-D A=1 -D B -D 'C=\"x,y\"' -D D=1,2 -U E" -DA=1,B '-DC="x,y"' '-DD=1\,2' -UE
  passes_on "'X=\$(false); y'" '-DX=$(false); y'
  passes_on "-isystem a -include b.h" -isystem=a --pre-include b.h
  passes_on "-Wall -fPIC -Wl,-z,now" -Xcompiler "-Wall -fPIC" '--compiler-options="-Wl,-z,now"'
  passes_on "-Xlinker -rpath -Xlinker a -Lb -lm -lz" -Xlinker -rpath,a -L b -lm,cudart_static -lcudadevrt --library=z
  passes_on "-std=c++17" -std=c++11
  passes_on "-std=c++20" --std c++20
  passes_on "CUDA_API_PER_THREAD_DEFAULT_STREAM" --default-stream per-thread
  passes_on "-D CUGUARD_EMULATOR_CHECKS=0" -DCUGUARD_EMULATOR_CHECKS=0
  passes_on " -O2 " -g -arch=sm_90 -t4 -m64 -rdc=true -maxrregcount 32 --extended-lambda -Werror all-warnings
  passes_on " -O0 " -O0
  passes_on " -g -O0 " -G -O3
  passes_on " my-g++ " -ccbin my-g++
  passes_on " solver/g++ " -ccbin solver
  passes_on " -pipe " -pipe -forward-unknown-to-host-compiler
  NVCC_APPEND_FLAGS="-DA -DB" passes_on "-D A -D B"
  printf -- '-I"a b"\n-DC\n' >"some options"
  passes_on "-I 'a b' -D C" --options-file "some options"
  prints "--stand-in solver/sum.cpp" "$DRIVER" --dryrun -x cu solver/sum.cpp
  prints "release " "$DRIVER" --version
  prints "Usage" "$DRIVER" --help

  prints "multiples<<<" "$DRIVER" -E solver/fill.cu
  prints "include/fill.hpp" "$DRIVER" -MM main.cu
  "$DRIVER" -M -MT "objects/main.o" main.cu -o main.d
  prints "objects/main.o: main.cu" cat main.d
  [[ ! -e a.out ]] || fail "a dry run built the program"
  expect_no_temporary_files
}

mistakes() {
  refuses "unknown option '--fast'" "$DRIVER" --fast main.cu
  refuses "-ptx: the emulator runs kernels on the CPU" "$DRIVER" -ptx main.cu
  refuses "--cubin: the emulator" "$DRIVER" --cubin main.cu
  refuses "-o needs a value" "$DRIVER" main.cu -o
  refuses "no input files" "$DRIVER" -lm
  refuses "absent.cu: no such file" "$DRIVER" absent.cu
  refuses "cannot tell what Makefile is" "$DRIVER" Makefile
  refuses "'fortran' is no language" "$DRIVER" -x fortran main.cu
  refuses "-o names one file" "$DRIVER" -c main.cu solver/fill.cu -o both.o
  refuses "both an input and the output" "$DRIVER" main.cu -o ./main.cu
  refuses "cannot run ./absent" "$DRIVER" -ccbin ./absent -c solver/devices.c
  echo "-optf again" >again
  refuses "again includes itself" "$DRIVER" -optf again
  echo "__global__ void broken() { undeclared(); }" >broken.cu
  refuses "broken.cu:1:" "$DRIVER" -c broken.cu
  expect_no_temporary_files
}

makefile() {
  local make=(make "NVCC='$DRIVER'")
  "${make[@]}"
  prints "sum 12 on 1 device" ./app
  "${make[@]}" -q || fail "a second make has work to do"
  prints "-dc main.cu" "${make[@]}" -n -W include/fill.hpp
  prints "-c solver/sum.cpp" "${make[@]}" -n -W solver/../include/fill.hpp
  if "$CXX" main.o -o unlinked 2>link.log; then fail "a link without the emulator succeeded"; fi
  grep -q link_with_cuguard_nvcc link.log || fail "the linker does not say what to do"
  expect_no_temporary_files
}

shared_library() {
  "$DRIVER" -shared "${solver[@]}" -o "lib solver.so"
  cp main.cu "the main.cpp"
  prints "sum 6 on 1 device [a] [b c]" "$DRIVER" -x cu "the main.cpp" "$PWD/lib solver.so" -I "$PWD/include" \
    -DFACTOR=1 -o "the app" -run --run-args 'a,"b c"'
  expect_no_temporary_files
}

libraries() {
  "$DRIVER" -c blas.cu own_dot.cpp --default-stream per-thread
  "$DRIVER" blas.o -lcublas -lcublasLt_static,cudnn,nppial,nvidia-ml,nvToolsExt -o lacking
  prints "product 0, status 0" ./lacking
  if ldd lacking | grep libcublas; then fail "the real library is linked"; fi
  refuses "started cuguard emulator: cublasSdot (cuBLAS) is not supported at blas.cu:$(line_of cublasSdot)" ./lacking dot
  refuses "cudaMemcpy2DToArray (CUDA runtime) is not supported" ./lacking runtime
  refuses "cuMemcpyHtoA (CUDA driver) is not supported" ./lacking driver
  refuses "fill_fragment (tensor cores, mma.h) is not supported at blas.cu:$(line_of fill_fragment)" ./lacking tensor

  "$DRIVER" -lib own_dot.o -o libown.a
  "$DRIVER" -shared own_dot.cpp -o libown.so
  for own in own_dot.o libown.a ./libown.so; do
    prints "product 42" "$DRIVER" blas.o -lcublas "$own" -run --run-args dot
  done
  echo 'extern "C" void cudaOfMyOwn(); int main() { cudaOfMyOwn(); }' >typo.cpp
  refuses "cudaOfMyOwn" "$DRIVER" typo.cpp
}

# With the libraries' headers, as far as they are installed, and in a toolkit that has only the runtime's.
library_headers() {
  printf '#include <%s.h>\n' cublas_v2 cublasXt cudnn cufft cufftXt curand cusolverDn cusolverSp cusparse nccl npp \
    nvjpeg nvml nvrtc nvToolsExt >all.cu
  "$DRIVER" -c all.cu -Xcompiler -Werror
  echo '#include <cub/cub.cuh>' >cub.cu
  "$DRIVER" -c cub.cu -O0 -Xcompiler -Werror
  mkdir bare
  cp -rs "$(realpath "$TOOLKIT/include")" bare/include
  rm -rf bare/include/{cublas,cuda_profiler,cufft,curand,cusolver,cusparse,npp,nvjpeg,nvml,nvrtc,nvtx3}*
  export CUDA_PATH=$PWD/bare
  cat blas.cu >>all.cu
  prints "product 42, status 0" "$DRIVER" all.cu own_dot.cpp -Xcompiler -Werror -lcublas -run --run-args dot
}

# Which lines are the user's does not depend on what the toolkit's folder is called, nor the user's.
users_lines() {
  mkdir -p "kit 1" cuda/include include/cuda
  cp -rs "$(realpath "$TOOLKIT/include")" "kit 1/include"
  cp --remove-destination "$TOOLKIT/include/cuda_runtime.h" "kit 1/include"
  echo 'inline int* allocate() { int* one; cudaMalloc(&one, sizeof *one); return one; }' >cuda/include/memory.cuh
  echo '__global__ void stray(int* one) { one[1] = 0; }' >include/cuda/stray.cuh
  cat >lines.cu <<'SOURCE'
#include "cuda/include/memory.cuh"
#include "include/cuda/stray.cuh"
int main() { stray<<<1, 1>>>(allocate()); cudaDeviceSynchronize(); }
SOURCE
  CUDA_PATH="$PWD/kit 1" "$DRIVER" lines.cu
  refuses "at stray.cuh:1" ./a.out
  refuses "allocated memory.cuh:1, called from lines.cu:3" ./a.out
}

installed() {
  install_and_move
  ln -s "$WORK/moved prefix/bin/cuguard-nvcc" link
  prints "moved prefix/include" ./link --dryrun main.cu
  ./link main.cu "${solver[@]}" -Iinclude -DFACTOR=1
  prints "sum 6 on 1 device" ./a.out
  prints "moved prefix" ldd ./a.out
  cp "$WORK/moved prefix/bin/cuguard-nvcc" alone
  refuses "cannot find" ./alone main.cu
}

nvcc_kernels() {
  local nvcc=("$REAL_NVCC" -ccbin "${CUDAHOSTCXX:-$CXX}" -Xcompiler -fPIC) rest=(main.o sum.o devices.o)
  local message="contains kernels that nvcc compiled"
  "$DRIVER" -c main.cu solver/sum.cpp solver/devices.c -Iinclude -DFACTOR=1
  "${nvcc[@]}" -O3 -c solver/fill.cu
  refuses "fill.o was compiled by nvcc" "$DRIVER" "${rest[@]}" fill.o

  ar rcs libfill.a fill.o
  refuses "a.out $message" "$DRIVER" "${rest[@]}" libfill.a -run
  refuses "a.out $message" "$DRIVER" "${rest[@]}" libfill.a -Xlinker -s -run
  "${nvcc[@]}" -dc solver/fill.cu -o relocatable.o
  ar rcs librelocatable.a relocatable.o
  refuses "librelocatable.a was compiled by nvcc" "$DRIVER" "${rest[@]}" -L. -lrelocatable
  "${nvcc[@]}" -shared fill.o -o libfill.so
  refuses "libfill.so $message" "$DRIVER" "${rest[@]}" ./libfill.so -run
  strip libfill.so
  prints "warning: nvcc compiled ./libfill.so" "$DRIVER" "${rest[@]}" ./libfill.so -run

  # Host code is no mistake, whoever compiled it.
  "${nvcc[@]}" -x cu -c solver/sum.cpp
  prints "sum 6 on 1 device" "$DRIVER" "${rest[@]}" solver/fill.cu -run
}

twin() {
  install_and_move
  configure -S . -B build
  "$CMAKE" --build build --target app_cpu
  prints "sum 18 on 1 device" build/app_cpu
  [[ -z $(find build -name main.cu.o -o -name libsolver.a) ]] || fail "the original was built"
  if grep -ra libcudart build/app_cpu; then fail "the real runtime is linked"; fi

  local command
  command=$(grep '"command":.*app_cpu' build/compile_commands.json)
  for wanted in ++20 -Wundef PER_THREAD_DEFAULT_STREAM; do prints "$wanted" echo "$command"; done
  [[ ! $command =~ CHECKS=0|-O1 ]] || fail "a setting leaked: $command"

  "$CMAKE" --build build --target blas_cpu own_blas_cpu
  refuses "cublasSdot (cuBLAS) is not supported" build/blas_cpu dot
  prints "product 42" build/own_blas_cpu dot
  if ldd build/blas_cpu build/own_blas_cpu | grep libcublas; then fail "the real cuBLAS is linked"; fi

  "$CMAKE" --build build --target mixed
  refuses "mixed contains kernels that nvcc compiled" build/mixed

  configure -S . -B build -DCUGUARD_EMULATOR_CHECKS=off
  for target in app_cpu kernels_cuguard_twin mixed; do
    prints CUGUARD_EMULATOR_CHECKS=0 grep "\"command\":.*/$target.dir" build/compile_commands.json
  done
}

twin_mistakes() {
  install_and_move
  # rejects <text> <CMake code for a directory of its own>
  rejects() {
    mkdir -p project/part
    echo "$2" >project/part/CMakeLists.txt
    refuses "$1" configure -S project -B build
  }
  mkdir project
  cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(mistakes LANGUAGES CXX)
find_package(cuguard REQUIRED)
add_executable(app ../solver/sum.cpp)
target_link_libraries(app PRIVATE late)
add_subdirectory(part)
add_library(late ../solver/fill.cu)
END
  rejects "expected (<name> FROM <target>), but got (twin app)" "cuguard_emulate_target(twin app)"
  rejects "absent is no target" "cuguard_emulate_target(twin FROM absent)"
  rejects "app exists already" "cuguard_emulate_target(app FROM twin)"
  rejects "CUDA::cudart is imported" "cuguard_emulate_target(twin FROM CUDA::cudart)"
  rejects "job is neither" $'add_custom_target(job)\ncuguard_emulate_target(twin FROM job)'
  rejects "the library late uses CUDA" "cuguard_emulate_target(twin FROM app)"
}

"$1"

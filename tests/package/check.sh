#!/usr/bin/env bash
# Runs the function that the argument names. CMakeLists.txt sets the environment.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../..")
rm -rf "$WORK"
mkdir -p "$WORK"
cd "$WORK"

unset CMAKE_BUILD_TYPE CUDAToolkit_ROOT CXXFLAGS CUDAFLAGS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
export CMAKE_BUILD_PARALLEL_LEVEL=1 CUDAARCHS=75-virtual
# The checks below expect one configuration for each build directory.
[[ ${CMAKE_GENERATOR:-} == Ninja ]] || export CMAKE_GENERATOR="Unix Makefiles"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

configure() {
  "$CMAKE" -B build -Werror=dev --no-warn-unused-cli -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCUDAToolkit_ROOT="$TOOLKIT" -DCMAKE_CUDA_COMPILER="$NVCC" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$here/reuse_objects.sh" "$@"
}

build_project() {
  # Its objects must be those of this build, to be reused.
  configure -S "$here/project" -DCUGUARD_UNITY_BUILD="$UNITY" "$@"
  "$CMAKE" --build build
}

# expect <output> <program>
expect() {
  local output
  output=$("$2") || fail "$2 exited with $?: $output"
  [[ $output == "$1" ]] || fail "$2 printed '$output', not '$1'"
}

install_and_move() {
  "$CMAKE" --install "$BUILD" --config "$CONFIG" --prefix "$WORK/first" >/dev/null
  mv first "$1"
  if grep -rF -e "$root" -e "$BUILD" "$1/$LIBDIR/cmake"; then fail "the package names the tree it came from"; fi
}

expect_no_tests() {
  if grep '"file":' build/compile_commands.json | grep -vF -e "$here/project/" -e .emulated/ | grep -v /src/; then
    fail "more than the library is built"
  fi
}

expect_optimised_library() {
  grep -q -e '-O2 .*/src/checks/all\.cpp"' build/compile_commands.json || fail "the library is not optimised"
}

# The project sets no flags, so any warning, optimisation or definition on its files came from cuguard.
expect_no_leaked_flags() {
  if grep '"command":.*/project/gpu/' build/compile_commands.json | grep -oE -e ' -(W|O|D|f|Xcompiler|-ext)[^ ]*' |
    grep -vE 'CUGUARD_CHECKS|forward-unknown'; then
    fail "flags leaked"
  fi
}

installed() {
  install_and_move "moved prefix"
  build_project -DWAY=package -DCMAKE_PREFIX_PATH="$WORK/moved prefix" -DCUGUARD_CHECKS=OFF \
    -DCMAKE_CXX_STANDARD=14 -DCMAKE_CUDA_STANDARD=14
  expect "CUDA release, C++ release" build/gpu/app
  expect "out of bounds" build/emulated/app_cpu
  expect_no_leaked_flags
  if configure -S "$here/project" -DWANTED_VERSION=2 >refused.log 2>&1; then fail "version 2 was found"; fi
  grep -q 'requested version "2"' refused.log || fail "$(cat refused.log)"
}

archive() {
  "$CPACK" --config "$BUILD/CPackConfig.cmake" -C "$CONFIG" -B packed
  mkdir unpacked
  tar -xf packed/cuguard-*.tar.gz -C unpacked --strip-components=1
  [[ -f unpacked/share/doc/cuguard/LICENSE ]] || fail "the archive has no licence"
  build_project -DWAY=package -DCMAKE_PREFIX_PATH="$WORK/unpacked" -DWITH_GPU=OFF
  expect "out of bounds" build/emulated/app_cpu
}

subdirectory() {
  build_project -DWAY=subdirectory -DCUGUARD="$root" -DWITH_EMULATOR=OFF -DCUGUARD_CHECKS=OFF \
    -DBUILD_TESTING=ON -DCMAKE_CUDA_STANDARD=14
  expect "CUDA release, C++ release" build/gpu/app
  expect_no_tests
  expect_no_leaked_flags
  expect_optimised_library
  [[ -z $(find build -path '*/src/emulator/*' -name '*.o') ]] || fail "the unused emulator was built"
  "$CMAKE" --install build --prefix "$WORK/prefix"
  [[ ! -e prefix ]] || fail "cuguard is installed with the project"

  build_project -DWITH_EMULATOR=ON -DWITH_GPU=OFF
  expect "out of bounds" build/emulated/app_cpu
}

# A repository of the files as they are now, committed or not.
make_repository() {
  git init -q -b main repository
  cp -r "$root"/{CMakeLists.txt,cmake,include,src} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm Snapshot
}

fetched() {
  make_repository
  build_project -DWAY=fetch -DCUGUARD="file://$WORK/repository" -DCUGUARD_CHECKS=ON \
    -DCMAKE_CXX_FLAGS=-DNDEBUG -DCMAKE_CUDA_FLAGS=-DNDEBUG
  expect "CUDA checked, C++ checked" build/gpu/app
  expect "out of bounds" build/emulated/app_cpu
  expect_no_tests
}

library_alone() {
  configure -S "$root" -DBUILD_TESTING=OFF
  expect_no_tests
  expect_optimised_library
  [[ -z $(find build -name CMakeCUDACompiler.cmake) ]] || fail "the CUDA language was enabled"
}

# Makes ./environment, which has CUDA's headers where conda puts them, and no nvcc.
make_environment() {
  mkdir -p "environment/targets/$(uname -m)-linux"
  cp -rs "$(realpath "$HEADERS")" "environment/targets/$(uname -m)-linux/include"
}

headers_alone() {
  make_environment
  install_and_move prefix
  TOOLKIT= CONDA_PREFIX=$WORK/environment build_project -DWAY=package -DCMAKE_PREFIX_PATH="$WORK/prefix" \
    -DHEADERS_ALONE=ON -DWITH_GPU=OFF -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
  expect "out of bounds" build/emulated/app_cpu
  grep -qF "$WORK/environment" build/compile_commands.json || fail "other headers were used"
  # CMake may run again where the environment is not active.
  CONDA_PREFIX= "$CMAKE" build
}

fetched_with_headers_alone() {
  make_environment
  make_repository
  TOOLKIT=$WORK/environment build_project -DWAY=fetch -DCUGUARD="file://$WORK/repository" -DHEADERS_ALONE=ON \
    -DWITH_GPU=OFF
  expect "out of bounds" build/emulated/app_cpu
  grep -qF "$WORK/environment" build/compile_commands.json || fail "other headers were used"
}

# refused <phrase> <argument>...
refused() {
  rm -rf build
  if configure "${@:2}" >refused.log 2>&1; then fail "accepted: ${*:2}"; fi
  tr -s ' \n' ' ' <refused.log | grep -qF "$1" || fail "$(cat refused.log)"
}

wrong_headers() {
  install_and_move prefix
  local project=(-S "$here/project" -DWAY=package -DCMAKE_PREFIX_PATH="$WORK/prefix" -DHEADERS_ALONE=ON)
  local none=-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
  TOOLKIT= CONDA_PREFIX= refused "micromamba create" -S "$root" "$none"
  TOOLKIT= CONDA_PREFIX= refused "micromamba create" "${project[@]}" "$none"

  mkdir -p old/include/crt
  touch old/include/crt/host_config.h
  echo '#define CUDART_VERSION  11080' >old/include/cuda_runtime_api.h
  TOOLKIT=$WORK/old refused "needs CUDA 12.0 or later" -S "$root"
  TOOLKIT=$WORK/old refused "but the project uses CUDA 11.8" "${project[@]}"
}

make_example() {
  install_and_move prefix
  cp "$root"/examples/makefile/* .
  PKG_CONFIG_PATH=$WORK/prefix/$LIBDIR/pkgconfig make "$@"
}

makefile_emulated() {
  make_example check
  expect "x[999] = 3" ./scale_emulated
}

makefile() {
  make_example NVCC="$NVCC -ccbin ${CUDAHOSTCXX:-$CXX}"
  local output
  output=$(./scale 2>&1) || true
  [[ $output == "x[999] = 3" || $output == cuguard:*cuguard_add_emulated_executable* ]] || fail "$output"
}

# The command is read from the manual.
nvcc_command() {
  install_and_move prefix
  [[ -e prefix/lib ]] || ln -s "$LIBDIR" prefix/lib
  cp "$here"/project/gpu/{main.cu,mode.cpp} .
  echo '#include "mode.cpp"' >>main.cu
  local command
  command=$(grep -m1 '^nvcc ' "$root/docs/install.md")
  PATH=$(dirname "$NVCC"):$PATH PREFIX=$WORK/prefix NVCC_CCBIN=${CUDAHOSTCXX:-$CXX} bash -c "$command"
  expect "CUDA checked, C++ checked" ./app
}

"$1"

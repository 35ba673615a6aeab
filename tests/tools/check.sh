#!/usr/bin/env bash
# Runs the function that is named on the command line. Exits with 77 if a tool that it needs is missing.
# CMakeLists.txt sets CXX, CMAKE, TOOLKIT, REWRITER, EMULATOR, LIBRARY, RUNTIME and WORK.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../..")
mkdir -p "$WORK"
cd "$WORK"

skip() { echo "skipped: $1"; exit 77; }
fail() { echo "FAILED: $1" >&2; exit 1; }
need() { command -v "$1" >/dev/null || skip "there is no $1"; }

# A sanitizer may lack its library, or not run on this kernel.
need_sanitizer() {
  echo 'int main() {}' | "$CXX" "$1" -x c++ - -o probe && ./probe || skip "$CXX $1 does not work here"
}

# compile <file.cu> <flag>...
compile() {
  local quiet=()
  if [[ $("$CXX" --version) == *clang* ]]; then
    quiet=(-Wno-unknown-warning-option -Wno-unused-command-line-argument -Wno-parentheses-equality
           -Wno-gnu-line-marker -Wno-pass-failed)
  fi
  "$REWRITER" --stand-in "$1" stand_in.cpp
  "$REWRITER" "$CXX" -std=c++17 -Wall -Wextra -Wconversion -Wshadow -Werror "${quiet[@]}" "${@:2}" \
    -DCUGUARD_EMULATOR -I"$root/include" -I"$root/include/cuguard/emulator/toolkit" \
    -isystem "$TOOLKIT" -isystem "$TOOLKIT/cccl" -o program.o -c stand_in.cpp
}

# build <file.cu> <flag>...
build() {
  compile "$@"
  "$CXX" "${@:2}" program.o "$EMULATOR" -Wl,-rpath,"$(dirname "$EMULATOR")" -pthread -o program
}

# expect_in <file> <pattern>
expect_in() { grep -Eq -- "$2" "$1" || { cat "$1"; fail "expected to see: $2"; }; }

expect_silent() {
  "$@" >output 2>&1 && [[ ! -s output ]] || { head -100 output; fail "expected silent success of: $*"; }
}

# expect_failure <pattern> <command>...
expect_failure() {
  if "${@:2}" >output 2>&1; then fail "expected a failure of: ${*:2}"; fi
  expect_in output "$1"
}

line_marked() { grep -n -- "// $1\$" "$here/workload.cu" | cut -d: -f1; }

address_sanitizer() {
  need_sanitizer -fsanitize=address,undefined
  build "$here/workload.cu" -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
  expect_silent ./program
  ASAN_OPTIONS=detect_stack_use_after_return=1 expect_silent ./program
  for mistake in overrun underrun freed; do
    expect_failure 'AddressSanitizer: use-after-poison' ./program $mistake
    expect_in output 'WRITE of size 4'
  done
}

thread_sanitizer() {
  need_sanitizer -fsanitize=thread
  build "$here/workload.cu" -g -O1 -fsanitize=thread
  expect_silent ./program
}

optimised() {
  build "$here/workload.cu" -O2
  expect_silent ./program
}

under_valgrind() {
  need valgrind
  build "$here/workload.cu" -gdwarf-4 -O1
  expect_silent valgrind --quiet --error-exitcode=1 ./program
}

need_gdb() {
  need gdb
  gdb -nx -batch -ex run /bin/true 2>&1 | grep 'exited normally' >/dev/null || skip "gdb cannot run programs here"
}

under_gdb() {
  need_gdb
  build "$here/workload.cu" -g -O0
  gdb -nx -batch -ex 'break write_at if threadIdx.x == 3' -ex run -ex 'print threadIdx' -ex delete \
    -ex "break workload.cu:$(line_marked breakpoint) if threadIdx.x == 5 && blockIdx.x == 1" -ex continue \
    -ex 'print threadIdx' -ex 'print blockIdx' -ex delete -ex continue ./program >output 2>&1
  expect_in output 'Breakpoint 1, .*write_at'
  expect_in output '1 = \{x = 3, y = 0, z = 0\}'
  expect_in output "workload.cu:$(line_marked breakpoint)"
  expect_in output '2 = \{x = 5, y = 0, z = 0\}'
  expect_in output '3 = \{x = 1, y = 0, z = 0\}'
  expect_in output 'exited normally'
}

# with_printers <file> <command>...; the file is a core, or empty to run the program.
with_printers() {
  local commands=() command
  for command in "${@:2}"; do commands+=(-ex "$command"); done
  gdb -nx -batch -x "$root/gdb/cuguard_printers.py" -ex 'set print elements 5' "${commands[@]}" \
    ./program ${1:+"$1"} >output 2>&1
  if grep -q 'Python Exception' output; then cat output; fail "a printer failed"; fi
}

# shows <variable> <text>
shows() { grep -Fxq -- "$1 = $2" output || { cat output; fail "expected to see: $1 = $2"; }; }

gdb_printers() {
  need_gdb
  gdb -nx -batch -ex 'python pass' 2>/dev/null || skip "gdb has no Python"
  local stop=('break stop' run up 'info locals')

  compile "$here/inspected.cu" -g -O0
  "$CXX" program.o "$LIBRARY" "$EMULATOR" -Wl,-rpath,"$(dirname "$EMULATOR")" -pthread -ldl -o program
  with_printers '' "${stop[@]}" continue up 'info args' 'info locals'
  shows numbers '"numbers" (300 x int) = {0, 1, 2, 3, 4...}'
  shows part '"numbers" (3 x int) = {10, 11, 12}'
  shows pointer '"numbers" (2 x int) = {11, 12}'
  shows stray '"numbers" (3 x int) out of bounds at index 7'
  shows cube '"numbers" (2 x 1 x 2 x int) = {[0][0][0] = 0, [0][0][1] = 1, [1][0][0] = 2, [1][0][1] = 3}'
  shows backwards '"numbers" (2 x int) = {9, 6}'
  shows matrix '"matrix" (2 x 2 x int) = {[0][0] = 0, [0][1] = 1, [1][0] = 2, [1][1] = 3}'
  shows pinned '"pinned" (1 x point) = {{x = 1, y = 2}}'
  shows managed '(2 x float) = {1.5, 1.5}'
  shows gone '(0 x int) unallocated'
  shows stale '"gone" (1 x int) stale'
  shows by_address '"numbers" (2 x int) = {1, 2}'
  shows argument '"numbers" (3 x int) = {10, 11, 12}'
  shows shared '(2 x int) = {11, 11}'

  # A program for a GPU, in both modes and from a core file. CUDA's headers alone have no runtime for it.
  [[ $RUNTIME ]] || return 0
  for checks in 0 1; do
    "$CXX" -std=c++17 -g -DCUGUARD_CHECKS=$checks -I"$root/include" -isystem "$TOOLKIT" -x c++ "$here/inspected.cu" \
      -x none "$LIBRARY" "$RUNTIME" -pthread -ldl -lrt -o program
    with_printers '' "${stop[@]}" 'generate-core-file core'
    with_printers core up 'info locals'
    shows plain '(2 x int) = {4, 5}'
    shows null '(0 x 0 x int) null'
    shows unallocated '(0 x int) unallocated'
    expect_in output '^on_card = \(2 x int\) at 0x[0-9a-f]+: the elements are in device memory'
    expect_in output '^pointer = \((2 x )?int\) at 0x'
  done
}

header_edit() {
  rm -rf project
  cp -r "$here/header_edit" project
  "$CMAKE" -S project -B project/build -DROOT="$root"
  "$CMAKE" --build project/build
  [[ $(project/build/program) == 1 ]] || fail "wrong answer before the edit"
  sed -i 's/= 1;/= 2;/' project/answer.cuh
  "$CMAKE" --build project/build
  [[ $(project/build/program) == 2 ]] || fail "the edit of the header was missed"
}

# refuses <pattern> <line of source>...
refuses() {
  printf '%s\n' "${@:2}" >refused.cu
  expect_failure "$1" compile "$PWD/refused.cu"
}

unsupported() {
  refuses 'refused.cu:1:.*cuguard emulator: inline PTX is not supported' \
    '__device__ int lane() { int n; asm volatile("mov.u32 %0, %%laneid;" : "=r"(n)); return n; }' \
    '__global__ void k(float* x, cudaTextureObject_t t) { *x = tex2D<float>(t, 0, 0); }' \
    '__global__ void s(cudaSurfaceObject_t t) { surf2Dwrite(1, t, 0, 0); }' \
    '__global__ void parent() { k<<<1, 1>>>(nullptr, 0); }'
  expect_in output 'refused.cu:2:.*textures and surfaces are not supported'
  expect_in output 'refused.cu:3:.*textures and surfaces are not supported'
  expect_in output 'refused.cu:4:.*launching a kernel from device code is not supported'
}

thrust() {
  printf '%s\n' '#include <thrust/device_vector.h>' '#include <thrust/reduce.h>' \
    'int main() { thrust::device_vector<int> v(5, 2); return thrust::reduce(v.begin(), v.end()) - 10; }' >sum.cu
  build "$PWD/sum.cu" -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
  expect_silent ./program
}

need "$CXX"
"$1"

#!/usr/bin/env bash
# Runs the function that the argument names. CMakeLists.txt sets DRIVER, which is cuguard-nvcc, and WORK.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
rm -rf "$WORK"
mkdir -p "$WORK"
cd "$WORK"
unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS

# says <text> <command>...: the output has the text, whatever the exit status.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { echo "FAILED: ${*:2} printed '$output', without '$1'" >&2; exit 1; }
}

tolerated() {
  local build=("$DRIVER" -w -DBY_CUGUARD_NVCC -DCUGUARD_EMULATOR_CHECKS=0 "$here/tolerated.cu" "$here/tolerated_host.cpp")
  "${build[@]}" -run
  if command -v clang++ >/dev/null; then "${build[@]}" -ccbin clang++ -run; fi
}

# save_as <file> <first bytes> <end of line> <comment>: a program that stores out of bounds at line 7, or with
# -DUNREADABLE has a launch without arguments at line 9. Its last line has no end.
save_as() {
  local line
  {
    printf '%b' "$2"
    for line in "// $4" '#define LAUNCH(kernel) \' '  kernel<<<1, 1>>>' "/* $4 */ __global__ void" 'stray(int* out) {' \
      "	__shared__ int one; one = sizeof \"$4\";" '	out[1] = one; }' '#ifdef UNREADABLE' \
      'void broken() { LAUNCH(stray); }' '#endif'; do
      printf '%s%b' "$line" "$3"
    done
    printf '%s' 'int main() { int* p; cudaMalloc(&p, 4); LAUNCH(stray)(p); } // no newline'
  } >"$1"
}

keeps_its_lines() {
  save_as "$@"
  says "$1:7, block" "$DRIVER" -O0 "$1" -run
  says "$1:9: error: cuguard emulator:" "$DRIVER" -c -DUNREADABLE "$1"
}

saved_files() {
  keeps_its_lines 'Windows copy (2).cu' '\xef\xbb\xbf' '\r\n' "it's 20 °C"
  keeps_its_lines $'größe, "100%s" $HOME\'s\\#1.cu' '' ' \t\n' $'Latin-1: \xe9\xff'
  keeps_its_lines old.mac.cu '' '\r' $'form feed \f'
}

"$1"

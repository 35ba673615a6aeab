#!/usr/bin/env bash
# check.sh alone|together <compiler> <flag>...
set -euo pipefail

include=$(realpath "$(dirname "$0")/../../include")
grouping=$1
shift
command -v "$1" >/dev/null || { echo "$1 is not installed"; exit 77; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
echo '#include <gtest/gtest.h>' >probe.cc

for header in "$include"/cuguard/*.hpp; do
  name=$(basename "$header" .hpp)
  # GoogleTest may have been fetched for the build alone. The tests that use it then compile this header.
  if [[ $name == gtest ]] && ! "$@" -E -o probe.ii probe.cc 2>/dev/null; then continue; fi
  [[ $grouping == alone ]] && file=$name.cpp || file=all.cpp
  echo "#include <cuguard/$name.hpp>" >>"$file"
done

status=0
for file in *.cpp; do
  "$@" -I"$include" "$file" || { echo "FAILED: ${file%.cpp}"; status=1; }
done
exit $status

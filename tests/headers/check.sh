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

for header in "$include"/cuguard/*.hpp; do
  name=$(basename "$header" .hpp)
  [[ $grouping == alone ]] && file=$name.cpp || file=all.cpp
  echo "#include <cuguard/$name.hpp>" >>"$file"
done

status=0
for file in *.cpp; do
  "$@" -I"$include" "$file" || { echo "FAILED: ${file%.cpp}"; status=1; }
done
exit $status

#!/bin/sh
# A public header could hide a call upwards from the test of includes, so this one reads the object files.
# Usage: calls.sh <nm> <layer>... <object>...
set -eu
nm=$1
shift
layers=
while [ "${1%.o}" = "$1" ]; do
  layers="$layers $1"
  shift
done

"$nm" --print-file-name --extern-only "$@" | awk -v layers="$layers" '
  BEGIN { for (n = split(layers, names); n > 0; --n) rank[names[n]] = n }
  {
    file = $1
    sub(/:[0-9a-f]*$/, "", file)
    sub(/.*cuguard_core\.dir\//, "", file)
    split(file, parts, "/")
    layer[file] = rank[parts[1]]
    if ($(NF - 1) == "T") definer[$NF] = file
    if ($(NF - 1) == "U") used[file, $NF] = 1
  }
  END {
    for (pair in used) {
      split(pair, parts, SUBSEP)
      if (!(parts[2] in definer)) continue
      ++calls
      if (layer[definer[parts[2]]] <= layer[parts[1]]) continue
      print parts[1] " calls " parts[2] " of " definer[parts[2]]
      failed = 1
    }
    print calls " calls between files"
    exit failed || calls == 0
  }'

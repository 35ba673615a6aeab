#!/usr/bin/env bash
# Follows a tutorial as its reader would: follow_page.sh <page> <build directory> <scratch directory>.
#
# It installs the build and puts that on the PATH. Then, in an empty folder and in the page's order:
#   - a block after a paragraph that ends in `name`: is saved under that name;
#   - a ```console block's lines that start with "$ " are run, and its other lines must be their output. Only
#     what `cmake` prints is left out.
set -euo pipefail
page=$1 build=$2 work=$3

rm -rf "$work"
mkdir -p "$work/project"
"${CMAKE:=cmake}" --install "$build" --prefix "$work/prefix" ${CONFIG:+--config "$CONFIG"} >/dev/null
PATH=$work/prefix/bin:$PATH
cd "$work/project"

cmake() { command "$CMAKE" "$@" >"$work/cmake.log" 2>&1 || cat "$work/cmake.log"; }

sessions=0
run_session() {
  (set +e; eval "$(sed -n 's/^\$ //p' <<<"$1")") >"$work/output" 2>&1 </dev/null || true
  diff -u --label "$page" --label output <(grep -v '^\$ ' <<<"$1") "$work/output"
  sessions=$((sessions + 1))
}

names_a_file='`([A-Za-z_]+\.[a-z]+)`:$'
fence='' block='' last_prose=''
while IFS= read -r line; do
  if [[ -z $fence ]]; then
    if [[ $line == '```'* ]]; then fence=$line block=''; else last_prose=${line:-$last_prose}; fi
  elif [[ $line != '```' ]]; then
    block+=$line$'\n'
  else
    if [[ $fence == '```console' ]]; then
      run_session "${block%$'\n'}"
    elif [[ $last_prose =~ $names_a_file ]]; then
      printf %s "$block" >"${BASH_REMATCH[1]}"
    fi
    fence='' last_prose=''
  fi
done <"$page"
((sessions > 0)) || { echo "$page has no console block"; exit 1; }

#!/usr/bin/env bash
# Checks that each relative link in the given Markdown pages leads to a file, and its anchor to a heading.
set -euo pipefail
export LC_ALL=C

prose() { awk '/^```/ { fenced = !fenced; print ""; next } { print fenced ? "" : $0 }' "$1"; }

# As GitHub makes them: lower case, no punctuation, hyphens for spaces, and a number after a repeated one.
anchors() {
  prose "$1" | sed -n 's/^#\{1,6\} //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
    awk '{ n = seen[$0]++; print n ? $0 "-" n : $0 }'
}

status=0
for page in "$@"; do
  while IFS=: read -r line link; do
    link=${link#](}
    link=${link%)}
    [[ $link != *://* ]] || continue
    file=$page
    [[ $link == '#'* ]] || file=$(dirname "$page")/${link%%#*}
    if [[ ! -e $file ]]; then
      echo "$page:$line: no such file: $link"
      status=1
    elif [[ $link == *'#'* ]] && ! grep -qFx -- "${link#*#}" <<<"$(anchors "$file")"; then
      echo "$page:$line: no such heading: $link"
      status=1
    fi
  done < <(prose "$page" | sed 's/`[^`]*`//g' | grep -no '\]([^)]*)')
done
exit $status

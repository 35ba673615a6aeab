#!/usr/bin/env bash
# Fails if a file of the release that the argument names was edited, added or removed.
set -euo pipefail
cd "$(dirname "$0")"

if ! find "$1" -type f | LC_ALL=C sort | xargs -d '\n' sha256sum | diff "$1.sha256" -; then
  echo "tests/compatibility/$1 is frozen. If it no longer builds or passes, change the library." >&2
  exit 1
fi

# Usage: sh run.sh <with_gpu> <GPU program> <emulated program>
"$1" "$2"
status=$?
if [ "$status" -eq 77 ]; then exec "$3"; fi
exit "$status"

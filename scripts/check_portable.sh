#!/usr/bin/env bash
# Fails unless an executable needs no library but glibc, and none newer than the given version.
#   check_portable.sh EXECUTABLE [GLIBC_VERSION]
set -euo pipefail
headers=$(LC_ALL=C objdump --private-headers "$1")

needed=$(awk '$1 == "NEEDED" { print $2 }' <<<"$headers")
if grep -vE '^(lib(c|m|dl|rt|pthread)\.so|ld-linux)' <<<"$needed"; then
  echo "$1 needs the libraries above, which are not part of glibc."
  exit 1
fi

newest=$(grep -oP 'GLIBC_\K[0-9.]+' <<<"$headers" | sort -V | tail -n 1)
if ! printf '%s\n' "$newest" "${2:-$newest}" | sort -V --check=quiet; then
  objdump --dynamic-syms "$1" | grep -F "GLIBC_$newest" || true
  echo "$1 needs glibc $newest, not $2; build it on Debian 12, or define the symbols above."
  exit 1
fi
echo "$1 needs only glibc $newest."

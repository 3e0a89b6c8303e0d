#!/usr/bin/env bash
# Usage: target_symbols_test.sh TARGET OBJECT...
# Fails if code compiled for one set of vector instructions defines a function that other code
# could link to, and then crash on a processor without them.
set -euo pipefail
target=$1
shift
functions=$(nm --demangle --defined-only --extern-only "$@" | grep -E '^[0-9a-f]+ [TW] ')
grep -qF "::$target::FindSearch" <<<"$functions"
if grep -vF "::$target::" <<<"$functions"; then
  echo "These must be TF_INLINE, or defined out of line."
  exit 1
fi

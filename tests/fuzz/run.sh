#!/usr/bin/env bash
# Builds the libFuzzer targets with ASan and UBSan, and runs each for a while.
#   tests/fuzz/run.sh [SECONDS [TARGET...]]
# It needs the packages clang-19 and libclang-rt-19-dev. The corpus and any failing input stay in
# build/fuzz. Each line of TARGET.seeds is a first input, with printf's backslash escapes.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-120}
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || targets=(pattern pattern_file join_token)
out=build/fuzz
compile=(clang++-19 -std=c++20 -O1 -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS -I.
  "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)

mkdir -p "$out"
objects=()
for source in common/pattern/*.cc common/{des_crypt,scheme,user_text}.cc \
  common/access/{address,identity,join_token,private_file,secret}.cc; do
  objects+=("$out/${source//\//_}.o")
  "$(command -v ccache || echo env)" "${compile[@]}" -c "$source" -o "${objects[-1]}"
done

for target in "${targets[@]}"; do
  "${compile[@]}" "tests/fuzz/$target.cc" "${objects[@]}" -o "$out/$target" \
    -Wl,--start-group /usr/lib/*/libabsl_*.a -Wl,--end-group -lssl -lcrypto -lcrypt
  mkdir -p "$out/$target.corpus"
  number=0
  while IFS= read -r seed; do
    number=$((number + 1))
    printf '%b' "$seed" >"$out/$target.corpus/seed$number"
  done <"tests/fuzz/$target.seeds"
  # The sanitizers and counters make the costliest pattern tens of times slower.
  "$out/$target" "$out/$target.corpus" -max_total_time="$seconds" -max_len=1100 -timeout=60 \
    -artifact_prefix="$out/$target-" -print_final_stats=1
done

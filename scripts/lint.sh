#!/usr/bin/env bash
# Lints the given files, or every tracked file. Run it through `./dev lint`, after a build.
set -euo pipefail

if [[ $# -gt 0 ]]; then files=("$@"); else mapfile -t files < <(git ls-files); fi
failed=0

# check REGEX COMMAND...: runs the command on the files that match, if any do.
check() {
  local matching
  mapfile -t matching < <(printf '%s\n' "${files[@]}" | grep -E "$1")
  [[ ${#matching[@]} -eq 0 ]] || "${@:2}" "${matching[@]}" || failed=1
}

# shellcheck disable=SC2317,SC2329  # Called through check.
{
  # Files that this build does not compile, such as the CUDA host code without nvcc, are left out.
  tidy() {
    local file
    for file in "$@"; do
      if grep -qF "\"$PWD/$file\"" build/compile_commands.json; then echo "$file"; fi
    done | xargs -r -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" -n 1 clang-tidy-19 --quiet -p build \
      --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
  }
  buf_lint() { (cd proto && buf lint && buf format --diff --exit-code); }
}

check '\.(cc|h|cu|cuh)$' clang-format-19 --dry-run --Werror
check '(\.sh|^dev|^\.ci/run)$' shellcheck --external-sources
check '\.proto$' buf_lint
check '\.py$' ruff check --quiet
check '\.py$' ruff format --quiet --diff
check '^(bench|deploy|examples|scripts|tools)/.*\.py$' mypy --strict --ignore-missing-imports
check '\.cc$' tidy
exit "$failed"

#!/usr/bin/env bash
# Prints the notices of all that is linked into the executable, from Debian's copyright files.
#   notices.sh COMPILER cuda=[VERSION] ARCHIVE...
set -euo pipefail
compiler=$1 cuda=${2#cuda=}
shift 2

heading() { printf '\n======== %s ========\n\n' "$1"; }

# dpkg knows a file by one path, which may hold no link and no "..".
mapfile -t files < <(realpath "$@" "$("$compiler" -print-file-name=libstdc++.a)" /usr/include/CLI/CLI.hpp)
packages=$(dpkg-query --search "${files[@]}" | cut -d: -f1 | sort -u)

echo "The tripfleet executable contains code from the packages below, under their own terms."
echo "One, libxcrypt, is under the LGPL: to use another version of it, build tripfleet from its source"
echo "against that version. The distribution's source packages of these versions hold their code."
notices=()
for package in $packages; do
  heading "$(dpkg-query --show --showformat '${Package} ${Version}\n' "$package" | sort -u)"
  notices+=("/usr/share/doc/$package/copyright")
  cat "${notices[-1]}"
done

if [[ -n $cuda ]]; then
  heading "NVIDIA CUDA runtime $cuda"
  echo "Copyright NVIDIA Corporation. Distributed under the CUDA Toolkit End User License Agreement,"
  echo "https://docs.nvidia.com/cuda/eula/, and not under tripfleet's licence."
fi

# The copyright files refer to these texts, which a machine that is not Debian lacks.
grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "${notices[@]}" | sort -u |
  while read -r text; do
    [[ -f $text ]] || continue
    heading "$text"
    cat "$text"
  done

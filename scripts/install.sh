# shellcheck shell=bash
# Functions for ./dev that install what is missing. Libraries and compilers come from the
# distribution. The few checkers that it lacks come from conda-forge, into a cache folder.

build_packages=(g++ cmake ninja-build libgrpc++-dev protobuf-compiler-grpc protobuf-compiler
  libprotobuf-dev libabsl-dev libre2-dev libc-ares-dev zlib1g-dev libzstd-dev
  libcli11-dev libsqlite3-dev libssl-dev libcrypt-dev libevent-dev)
package_tools=(dpkg-dev file)
test_packages=(libgtest-dev libgmock-dev python3 python3-grpcio
  python3-protobuf curl "${package_tools[@]}")
lint_packages=(git clang-format-19 clang-tidy-19 shellcheck)

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tripfleet/tools
PATH=$PATH:$tools/bin
release_cuda=${TRIPFLEET_RELEASE_CUDA:-${tools%/*}/cuda-12.9}

missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

install_packages() {
  # Other distributions bring their own; CMake names whatever it cannot find.
  command -v apt-get >/dev/null || return 0
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}" </dev/null
}

# install_tools COMMAND=PACKAGE...: fails if a command is missing and there is no micromamba.
install_tools() {
  local tool missing=() verb=create
  for tool in "$@"; do
    command -v "${tool%=*}" >/dev/null || missing+=("${tool#*=}")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Missing ${missing[*]}: put them on PATH, or install micromamba to have them fetched."
    return 1
  fi
  [[ ! -d $tools/conda-meta ]] || verb=install
  micromamba "$verb" -y -q -p "$tools" -c conda-forge "${missing[@]}"
}

has_test_packages() { [[ -z $(missing_packages "${test_packages[@]}") ]]; }

install_build_packages() { install_packages "${build_packages[@]}"; }

install_test_packages() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  # Ubuntu has Chromium only as a snap. Without a browser, the dashboard's page test is skipped.
  if grep -qsx ID=debian /etc/os-release; then install_packages chromium chromium-sandbox; fi
  install_tools grpcurl=grpcurl cuobjdump=cuda-cuobjdump nvdisasm=cuda-nvdisasm \
    kube-apiserver=kubernetes-server kubectl=kubernetes-client etcd=etcd ||
    echo "The tests that need them will be skipped."
}

install_lint_packages() {
  install_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"
  install_tools buf=buf ruff=ruff mypy=mypy
}

install_release_packages() {
  install_packages "${build_packages[@]}" "${package_tools[@]}"
  [[ ! -x $release_cuda/bin/nvcc ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Missing CUDA 12.9: name its folder in TRIPFLEET_RELEASE_CUDA, or install micromamba."
    return 1
  fi
  micromamba create -y -q -p "$release_cuda" -c conda-forge cuda-{nvcc-impl,cudart-dev,cudart-static}=12.9
}

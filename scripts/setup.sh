#!/usr/bin/env bash
# Installs what the tests and the linter need, and skips what is there already.
#
#   setup.sh STEP...
#
# The steps run side by side: current, legacy, bookworm, packages, opencl, actionlint and lint. "test"
# stands for all but lint. "path" alone prints a PATH that includes the programs installed here.
# Only "packages" writes outside igcfuzz's cache, and only it needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=$(realpath -m "${IGCFUZZ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/igcfuzz}")

fail() {
  printf 'setup: %s\n' "$@" >&2
  exit 1
}

# Installs the Debian or Ubuntu packages whose programs or files the host lacks.
host_packages() {
  local missing=()
  command -v cc >/dev/null || missing+=(gcc libc6-dev)
  command -v clang >/dev/null || missing+=(clang)
  command -v chromium >/dev/null || command -v chromium-browser >/dev/null || missing+=(chromium)
  [[ -e /usr/include/CL/cl.h ]] || missing+=(opencl-c-headers)
  [[ -e /usr/include/mpfr.h ]] || missing+=(libmpfr-dev)
  [[ -e /usr/include/level_zero/ze_api.h ]] || missing+=(libze-dev)
  compgen -G '/usr/lib*/libOpenCL.so' >/dev/null || compgen -G '/usr/lib/*/libOpenCL.so' >/dev/null ||
    missing+=(ocl-icd-libopencl1 ocl-icd-opencl-dev)
  ((${#missing[@]})) || return 0
  if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
    fail "the tests need more packages. Run this, or its like on your system, and try again:" \
      "  sudo apt-get install ${missing[*]}"
  fi
  echo "setup: installing ${missing[*]}" >&2
  # A broken third-party source fails the update; the install then says whether that matters.
  apt-get -qq update || true
  DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes \
    --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_env DIR PACKAGE... makes an environment in the cache. It cannot be moved into place, so a
# marker says that it is complete.
conda_env() (
  local dir=$cache/$1 conda
  shift
  [[ $(cat "$dir/.complete" 2>/dev/null) != "$*" ]] || return 0
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "$* comes from conda-forge, and Debian has no client for it." \
      "Put micromamba, mamba or conda (Miniforge has the last two) on PATH, and try again."
  mkdir -p "$(dirname "$dir")"
  # One at a time: the environments share a download cache.
  exec 9>"$cache/.conda.lock"
  flock 9
  [[ $(cat "$dir/.complete" 2>/dev/null) != "$*" ]] || return 0
  echo "setup: installing $* in $dir" >&2
  rm -rf "$dir"
  "$conda" create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge "$@" >&2 ||
    fail "$conda could not install $* from conda-forge"
  echo "$*" >"$dir/.complete"
)

# Unpacks only the OpenCL tests of the host distribution's piglit, which needs no root.
piglit() (
  [[ ! -d $cache/piglit ]] || return 0
  echo "setup: unpacking piglit's OpenCL tests in $cache/piglit" >&2
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/.piglit.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  apt-get -qq download piglit 2>/dev/null || { apt-get -qq update && apt-get -qq download piglit; } || fail "apt-get cannot download piglit"
  mkdir files
  dpkg-deb --fsys-tarfile piglit_*.deb | tar -x -C files --wildcards '*tests/cl/*'
  mv -T files "$cache/piglit"
)

step() {
  case $1 in
  current | legacy | bookworm) go run ./cmd/igcfuzz toolchain install "$1" --driver opencl,level-zero ;;
  packages) host_packages && piglit ;; # in turn, since both may update apt's lists
  opencl)
    conda_env opencl/intel intel-opencl-rt
    conda_env opencl/pocl pocl-cpu=7.1
    ;;
  actionlint) command -v actionlint >/dev/null || conda_env programs/actionlint actionlint ;;
  lint) conda_env programs/golangci-lint golangci-lint=2.12.2 ;;
  *) fail "unknown step $1" ;;
  esac
}

if [[ $* == path ]]; then
  echo "$cache/programs/golangci-lint/bin:$cache/programs/actionlint/bin:$PATH"
  exit
fi
(($#)) || fail "usage: $0 STEP..."

steps=()
for name; do
  if [[ $name == test ]]; then steps+=(packages opencl actionlint current legacy bookworm); else steps+=("$name"); fi
done
# Build once, rather than once for each toolchain.
[[ ${steps[*]} != *current*bookworm* ]] || go build -o /dev/null ./cmd/igcfuzz
pids=()
for name in "${steps[@]}"; do
  step "$name" &
  pids+=($!)
done
status=0
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
exit "$status"

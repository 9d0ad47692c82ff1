#!/usr/bin/env bash
# Tries a release as a new user would, in roots that hold little but the host's glibc: no shell, apt,
# dpkg, Go or Debian keyring. It needs root for chroot, and the toolchain "current" to export.
#
#   bare-root.sh ARCHIVE DEB [INSTALL-FLAG...]
#
# With flags, such as --mirror URL, a third root installs its toolchain with them.
set -euo pipefail
(($# >= 2 && EUID == 0)) || {
  echo "usage, as root: $0 ARCHIVE DEB [INSTALL-FLAG...]" >&2
  exit 2
}
archive=$1 deb=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
chroot=$(command -v chroot)

add_programs() {
  local path
  for path in "$@" $(ldd "$@" | grep -o '/[^ :]*\.so[^ :]*'); do cp -L --parents "$path" "$root"; done
}

new_root() {
  echo "== $1"
  rm -rf "$root"
  mkdir -p "$root"/{dev,etc,proc,tmp,home/user}
  chmod 1777 "$root/tmp"
  chown 65534:65534 "$root/home/user"
  : >"$root/dev/null"
  add_programs /usr/bin/env
  local libc
  libc=$(dirname "$(ldd /usr/bin/env | grep -o '/[^ ]*/libc\.so\.6')")
  cp -L --parents "$libc"/{libdl.so.2,libpthread.so.0} "$root"
  ln "$work/current.tar.zst" "$root/home/user/"
}

# The mounts are in a namespace of their own, and end with the command.
as_user() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --bind /dev/null "$0/dev/null"; exec "$@"' "$root" \
    "$chroot" --userspec=65534:65534 --groups= "$root" /usr/bin/env -i -C /home/user HOME=/home/user PATH=/usr/bin:/bin "$@"
}

unpack_release() {
  add_programs "$(command -v tar)" "$(command -v gzip)"
  install -m 644 "$archive" "$root/home/user/release.tar.gz"
  as_user tar -xzf release.tar.gz --strip-components=1
}

# The campaign must exit 0, test every kernel, and meet a built-in bug: only a working IGC has that.
main_job() {
  as_user "$1" --version
  as_user "$1" toolchain install current "${@:2}"
  as_user "$1" fuzz --device emu:bmg --seed 1 --count 20 --out night
  grep -Eq '"kernels": *20\b' "$root/home/user/night/summary.json"
  compgen -G "$root/home/user/night/findings/*/finding.json" >/dev/null
}

tar -xzf "$archive" -C "$work" --strip-components=1
"$work/igcfuzz" toolchain export current -o "$work/current.tar.zst"
chmod 644 "$work/current.tar.zst"

new_root "the archive, with an exported toolchain"
unpack_release
main_job ./igcfuzz --from current.tar.zst

new_root "the .deb, with an exported toolchain"
# The host's dpkg installs it from outside, and is told of the glibc that the root holds.
mkdir -p "$root"/var/lib/dpkg/{info,updates}
dpkg-query --show --showformat='Package: libc6\nStatus: install ok installed\nArchitecture: amd64\nVersion: ${Version}\nMaintainer: none\nDescription: glibc\n' \
  libc6:amd64 >"$root/var/lib/dpkg/status"
: >"$root/var/lib/dpkg/info/libc6.list"
dpkg --root="$root" --log=/dev/null --install "$deb"
test -s "$root/usr/share/bash-completion/completions/igcfuzz" -a -x "$root/usr/share/igcfuzz/deploy/slurm/submit.sh"
main_job igcfuzz --from current.tar.zst

if (($#)); then
  new_root "the archive, with a toolchain from a mirror"
  for file in /etc/{hosts,resolv.conf,ssl/certs/ca-certificates.crt}; do
    [[ ! -e $file ]] || cp -L --parents "$file" "$root"
  done
  unpack_release
  main_job ./igcfuzz "$@"
fi
echo "== all passed"

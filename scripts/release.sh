#!/usr/bin/env bash
# Builds the release archive, the .deb and their checksums into dist/.
#
# The version is $VERSION, or else the commit's tag (v1.2.3), or else the last tag with the commit's
# time and hash, which sorts after that tag and before the next.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022
project=$PWD nfpm=github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0

if [[ -z ${VERSION:-} ]]; then
  if ! VERSION=$(git describe --tags --match 'v[0-9]*' --exact-match 2>/dev/null); then
    VERSION=$(git describe --tags --match 'v[0-9]*' --abbrev=0 2>/dev/null || echo 0.0.0)
    VERSION+=$(TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M%S --format=+git%cd.%h)
  fi
  [[ -z $(git status --porcelain) ]] || VERSION+=+dirty
fi
export VERSION=${VERSION#v}
if [[ ! $VERSION =~ ^[0-9][0-9A-Za-z.+~-]*$ ]]; then
  echo "release: '$VERSION' is no version: write it as 1.2.3" >&2
  exit 2
fi
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=igcfuzz_${VERSION}_linux_amd64
tree=$work/$name
mkdir -p "$tree/completions" "$tree/deploy" "$work/dist"

# Without cgo the program asks for no version of glibc, so it does not matter how new this host's is.
CGO_ENABLED=0 GOOS=linux GOARCH=amd64 GOAMD64=v1 go build -trimpath -o "$tree/igcfuzz" \
  -ldflags "-s -w -X $(go list -m)/internal/version.release=v$VERSION" ./cmd/igcfuzz
for shell in bash zsh fish; do
  "$tree/igcfuzz" completion "$shell" >"$tree/completions/igcfuzz.$shell"
done
cp -R README.md LICENSE docs "$tree"
cp -R deploy/github deploy/slurm "$tree/deploy"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/igcfuzz | sort -u |
  cat - <(echo "Go $(go env GOROOT)") | while read -r module dir; do
  printf '\n==== %s ====\n\n' "$module"
  find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print0 | sort -z | xargs -0r cat
done >"$tree/THIRD-PARTY-LICENSES"

tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -czf "$work/dist/$name.tar.gz" "$name"
(cd "$tree" && go run "$nfpm" package --config "$project/deploy/nfpm.yaml" --target "$work/dist/igcfuzz_${VERSION}_amd64.deb" >/dev/null)
(cd "$work/dist" && sha256sum igcfuzz_* >SHA256SUMS)

mkdir -p dist
rm -f dist/igcfuzz_*.tar.gz dist/igcfuzz_*.deb
mv "$work"/dist/* dist/
ls dist/*

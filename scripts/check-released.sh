#!/usr/bin/env bash
# Holds the tree to the last release: its Go API must still be there, and what it stored must open whole.
# It builds that release from this repository's history.
set -euo pipefail
cd "$(dirname "$0")/.."

released=5e9931a
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  printf 'check-released: %s\n' "$@" >&2
  exit 1
}

mkdir "$work/source"
git archive "$released" | tar -x -C "$work/source"
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
(
  cd "$work/source"
  "$work/apidiff" -m -w "$work/api" "$module"
  "$work/apidiff" -w "$work/runner-api" "$module/runner"
  go build -o "$work/old" ./cmd/igcfuzz
)
# runner keeps three types as aliases of internal/device's. apidiff calls that a change, so it compares them apart.
moved='(Info|Compiler|Capabilities)'
"$work/apidiff" -m -incompatible "$work/api" "$module" >"$work/all" 2>"$work/log" || fail "$(cat "$work/log")"
"$work/apidiff" -incompatible -allow-internal "$work/runner-api" "$module/internal/device" >"$work/moved"
breaks=$(
  grep -Ev "changed from (.*\.)?$moved to .*/internal/device\.\2$|changed from func\(\) Info to func\(\) Info$" "$work/all" || true
  grep -E "^- $moved\b" "$work/moved" || true
)
[[ -z $breaks ]] || fail "the API differs from that of $released:" "$breaks"

scripts/setup.sh current bookworm # the release takes its LLVM tools from current
go build -o "$work/new" ./cmd/igcfuzz
cd "$work"
# With no bug known, the release reduces what it finds and completes each directory.
night=(fuzz --device emu:tgllp --toolchain bookworm --no-builtin-known --features none,+struct,+nested,+multi-index-insert,+uneven-insert,+multi-index-extract,+aggregate-store --seed 1 --out night)
./old "${night[@]}" --count 8 >log 2>&1 || (($? == 1)) || fail "$(cat log)"
compgen -G 'night/findings/*/bundle.json' >/dev/null || fail "$released found nothing to store" "$(cat log)"
cp -r night stored

./new report night >log 2>&1 || fail "report: $(cat log)"
diff -r -x report.md stored/findings night/findings || fail "report changed what $released stored"
./new merge night --out merged >log 2>&1 || fail "merge: $(cat log)"
[[ $(ls merged/findings) == "$(ls stored/findings)" ]] || fail "merge changed the findings' IDs"
grep -q '^  "kernels": 8,' merged/summary.json || fail "merge lost kernels"
./new replay night --device emu:tgllp --toolchain bookworm >log 2>&1 || (($? == 1)) || fail "replay: $(cat log)"
./new "${night[@]/night/next}" --count 8 --known night >log 2>&1 || fail "the stored bugs are new again: $(cat log)"
./new "${night[@]}" --count 12 --resume >log 2>&1 || (($? == 1)) || fail "resume: $(cat log)"
grep -q '^  "kernels": 12,' night/summary.json || fail "resume lost kernels"
echo "check-released: the API and a campaign of $released still hold"

# A nightly campaign on self-hosted Intel runners. Copy this file to .github/workflows/, and list
# your runners in the matrix. A job fails when it finds a bug that no earlier night found there.
name: igcfuzz nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      flags:
        description: Flags for igcfuzz fuzz
        default: --duration 5h

permissions:
  contents: read

concurrency: igcfuzz-nightly

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    name: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # The device is named, since auto would emulate all night on a host whose GPU is missing.
        include:
          - runner: intel-bmg
            device: opencl
          - runner: intel-dg2
            device: opencl
    runs-on: [self-hosted, linux, x64, "${{ matrix.runner }}"]
    timeout-minutes: 345
    env:
      DEVICE: ${{ matrix.device }}
      FLAGS: ${{ inputs.flags || '--duration 5h' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false

      - name: Build igcfuzz and install its helper tools
        run: |
          go build -o igcfuzz ./cmd/igcfuzz
          ./igcfuzz toolchain install current

      - name: Fetch the findings of earlier nights
        uses: actions/cache/restore@v4
        with:
          path: igcfuzz-known
          key: igcfuzz-known/${{ matrix.runner }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: igcfuzz-known/${{ matrix.runner }}/

      # With exec, the signal that cancels the job reaches igcfuzz, which then finishes its reports.
      - name: Fuzz
        id: fuzz
        run: |
          mkdir -p igcfuzz-known
          read -ra flags <<<"$FLAGS"
          exec ./igcfuzz fuzz --device "$DEVICE" --known igcfuzz-known --out igcfuzz-out "${flags[@]}"

      # A bug stays known even after a night on which no kernel ran into it.
      - name: Add the findings to the known ones, and show the summary
        id: collect
        if: ${{ always() && hashFiles('igcfuzz-out/summary.json') != '' }}
        run: |
          shopt -s nullglob
          for finding in igcfuzz-out/findings/*; do
            rm -rf "igcfuzz-known/${finding##*/}"
            cp -R "$finding" igcfuzz-known/
          done
          [[ -e igcfuzz-out/summary.md ]] || ./igcfuzz report igcfuzz-out # after kill -9
          cat igcfuzz-out/summary.md >>"$GITHUB_STEP_SUMMARY"

      - name: Upload the findings, junit.xml and the summary
        id: upload
        if: ${{ always() && steps.collect.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: igcfuzz-${{ matrix.runner }}-${{ github.run_attempt }}
          path: igcfuzz-out

      - name: Keep the known findings
        if: ${{ always() && steps.upload.outcome == 'success' }}
        uses: actions/cache/save@v4
        with:
          path: igcfuzz-known
          key: igcfuzz-known/${{ matrix.runner }}/${{ github.run_id }}-${{ github.run_attempt }}

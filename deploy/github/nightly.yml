# A nightly campaign on self-hosted Intel runners. Copy this file to .github/workflows/, and list
# your runners in the matrix. A job fails when it finds a bug that no earlier night found there.
#
# The runners need no Go. These repository variables say where igcfuzz comes from:
#   IGCFUZZ_RELEASE    the URL or path of a release's .tar.gz; unset if the runners have the .deb
#   IGCFUZZ_TOOLCHAIN  the URL or path of an exported toolchain, or else
#   IGCFUZZ_MIRROR     the URL of a Debian mirror; neither is needed on a Debian runner
name: igcfuzz nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      flags:
        description: Flags for igcfuzz fuzz
        default: --duration 5h

permissions: {}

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
            device: level-zero
          - runner: intel-dg2
            device: opencl
    runs-on: [self-hosted, linux, x64, "${{ matrix.runner }}"]
    timeout-minutes: 345
    env:
      DEVICE: ${{ matrix.device }}
      FLAGS: ${{ inputs.flags || '--duration 5h' }}
    steps:
      - name: Install igcfuzz and its helper tools
        id: install
        env:
          RELEASE: ${{ vars.IGCFUZZ_RELEASE }}
          TOOLCHAIN: ${{ vars.IGCFUZZ_TOOLCHAIN }}
          IGCFUZZ_MIRROR: ${{ vars.IGCFUZZ_MIRROR }}
        run: |
          rm -rf igcfuzz-out igcfuzz-known # a self-hosted runner keeps its workspace
          fetch() { if [[ $1 == *://* ]]; then curl -fsSL --retry 3 -o "$2" "$1"; else ln -sf "$(realpath -e "$1")" "$2"; fi; }
          if [[ $RELEASE ]]; then
            fetch "$RELEASE" "$RUNNER_TEMP/release.tar.gz"
            mkdir -p "$RUNNER_TEMP/igcfuzz"
            tar -xzf "$RUNNER_TEMP/release.tar.gz" -C "$RUNNER_TEMP/igcfuzz" --strip-components=1
            PATH=$RUNNER_TEMP/igcfuzz:$PATH
            echo "$RUNNER_TEMP/igcfuzz" >>"$GITHUB_PATH"
          fi
          igcfuzz --version
          if [[ $TOOLCHAIN ]]; then
            fetch "$TOOLCHAIN" "$RUNNER_TEMP/toolchain.tar.zst"
            igcfuzz toolchain install current --from "$RUNNER_TEMP/toolchain.tar.zst"
          else
            igcfuzz toolchain install current
          fi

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
          exec igcfuzz fuzz --device "$DEVICE" --known igcfuzz-known --out igcfuzz-out "${flags[@]}"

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
          [[ -e igcfuzz-out/summary.md ]] || igcfuzz report igcfuzz-out # after kill -9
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

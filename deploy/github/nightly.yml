# A nightly campaign on self-hosted Intel runners. Copy this file to .github/workflows/, and list
# your runners in the matrix. A job fails when it finds a bug that no earlier night found there, or
# a fixed one again. Its artifact igcfuzz-bugs-RUNNER is the database, with its page as index.html.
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
      mark:
        description: Do not fuzz, but set a bug's status, as in ID filed --url URL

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
          rm -rf igcfuzz-out igcfuzz-db igcfuzz-known # a self-hosted runner keeps its workspace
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

      - name: Fetch the database
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: igcfuzz-db
          key: igcfuzz-db/${{ matrix.runner }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: igcfuzz-db/${{ matrix.runner }}/

      - name: Without one, fetch the findings that this workflow kept before it had a database
        if: ${{ steps.restore.outputs.cache-matched-key == '' }}
        uses: actions/cache/restore@v4
        with:
          path: igcfuzz-known
          key: igcfuzz-known/${{ matrix.runner }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: igcfuzz-known/${{ matrix.runner }}/

      - name: Import those findings
        id: import
        run: |
          [[ ! -d igcfuzz-known ]] || igcfuzz bugs import igcfuzz-known --db igcfuzz-db

      - name: Set a bug's status
        id: mark
        if: ${{ inputs.mark }}
        env:
          MARK: ${{ inputs.mark }}
        run: |
          read -ra words <<<"$MARK"
          igcfuzz bugs mark --db igcfuzz-db "${words[@]}"

      # With exec, the signal that cancels the job reaches igcfuzz, which then finishes its reports.
      - name: Fuzz
        id: fuzz
        if: ${{ !inputs.mark }}
        run: |
          read -ra flags <<<"$FLAGS"
          exec igcfuzz fuzz --device "$DEVICE" --db igcfuzz-db --out igcfuzz-out "${flags[@]}"

      - name: Write the page, and show the summary
        id: collect
        if: ${{ always() && (hashFiles('igcfuzz-out/summary.json') != '' || steps.mark.outcome == 'success') }}
        run: |
          igcfuzz bugs report --db igcfuzz-db | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY" # indented, it stays text
          if [[ -d igcfuzz-out ]]; then
            [[ -e igcfuzz-out/summary.md ]] || igcfuzz report igcfuzz-out # after kill -9
            cat igcfuzz-out/summary.md >>"$GITHUB_STEP_SUMMARY"
          fi

      - name: Upload the findings, junit.xml and the summary
        id: upload
        if: ${{ always() && steps.collect.outcome != 'skipped' && !inputs.mark }}
        uses: actions/upload-artifact@v4
        with:
          name: igcfuzz-${{ matrix.runner }}-${{ github.run_attempt }}
          path: igcfuzz-out

      - name: Publish the page, with the reproducers that it links to
        if: ${{ always() && steps.collect.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: igcfuzz-bugs-${{ matrix.runner }}-${{ github.run_attempt }}
          path: igcfuzz-db

      # A bug must not become known unless its report was delivered.
      - name: Keep the database
        if: ${{ always() && (steps.upload.outcome == 'success' || steps.mark.outcome == 'success') }}
        uses: actions/cache/save@v4
        with:
          path: igcfuzz-db
          key: igcfuzz-db/${{ matrix.runner }}/${{ github.run_id }}-${{ github.run_attempt }}

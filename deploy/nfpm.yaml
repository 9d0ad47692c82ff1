# The .deb that scripts/release.sh builds. Paths are those of the release archive.
name: igcfuzz
arch: amd64
version: ${VERSION}
version_schema: none
section: devel
priority: optional
maintainer: The igcfuzz project
license: MIT
description: |
  differential fuzzer for Intel's graphics compiler
  igcfuzz runs random kernels through IGC, compares the results with a CPU
  oracle, and shrinks each failure to a minimal LLVM IR file. The compilers
  are not included: see igcfuzz toolchain install.
depends:
  - libc6
recommends:
  - ca-certificates
contents:
  - { src: igcfuzz, dst: /usr/bin/igcfuzz }
  - { src: completions/igcfuzz.bash, dst: /usr/share/bash-completion/completions/igcfuzz }
  - { src: completions/igcfuzz.zsh, dst: /usr/share/zsh/vendor-completions/_igcfuzz }
  - { src: completions/igcfuzz.fish, dst: /usr/share/fish/vendor_completions.d/igcfuzz.fish }
  - { src: deploy, dst: /usr/share/igcfuzz/deploy, type: tree }
  - { src: docs, dst: /usr/share/doc/igcfuzz/docs, type: tree }
  - { src: README.md, dst: /usr/share/doc/igcfuzz/README.md }
  - { src: LICENSE, dst: /usr/share/doc/igcfuzz/copyright }
  - { src: THIRD-PARTY-LICENSES, dst: /usr/share/doc/igcfuzz/THIRD-PARTY-LICENSES }

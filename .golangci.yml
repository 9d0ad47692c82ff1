version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # The floors of docs/architecture.md. Each rule bars one floor to all that lie below it.
    depguard:
      rules:
        dev:
          files: ["!$test", "!${config-path}/internal/dev/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/dev/, desc: only tests and benchmarks use it}]
        job:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/job}]
        reports:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/reports}, {pkg: github.com/igcfuzz/igcfuzz/internal/page}, {pkg: github.com/igcfuzz/igcfuzz/internal/bundle}, {pkg: github.com/igcfuzz/igcfuzz/internal/describe}]
        bugs:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/bugs}]
        blame:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/blame}]
        input:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame,internal/input}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/input}]
        testing:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame,internal/input,minimize,corpus,internal/difftest}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/minimize}, {pkg: github.com/igcfuzz/igcfuzz/corpus}, {pkg: github.com/igcfuzz/igcfuzz/internal/difftest}]
        runner:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame,internal/input,minimize,corpus,internal/difftest,runner}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/runner}]
        cases:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame,internal/input,minimize,corpus,internal/difftest,runner,gen,internal/mutate,oracle,passes,finding}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/gen}, {pkg: github.com/igcfuzz/igcfuzz/internal/mutate}, {pkg: github.com/igcfuzz/igcfuzz/oracle}, {pkg: github.com/igcfuzz/igcfuzz/passes}, {pkg: github.com/igcfuzz/igcfuzz/finding}]
        host:
          files: ["!$test", "!${config-path}/{cmd,internal/dev,internal/job,reports,internal/page,internal/bundle,internal/describe,internal/bugs,internal/blame,internal/input,minimize,corpus,internal/difftest,runner,gen,internal/mutate,oracle,passes,finding,internal/host}/**"]
          deny: [{pkg: github.com/igcfuzz/igcfuzz/internal/host}]
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        install:
          files: ["**/install/**"]
          deny:
            - pkg: tabwire/nmhost
              desc: install/ imports nothing of nmhost/
  exclusions:
    presets:
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true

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
      # Each layer lists what it may import of Tabwire. CONTRIBUTING.md shows the layers.
      rules:
        basement:
          list-mode: lax
          files: ["${base-path}/internal/**"]
          deny: &others [{ pkg: tabwire/, desc: a layer imports only those below it }]
          allow: [tabwire/internal]
        install:
          list-mode: lax
          files: ["${base-path}/install/**"]
          deny: *others
          allow: [tabwire/internal, tabwire/install]
        settings:
          list-mode: lax
          files: ["**/nmhost/internal/{config,redact}/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/redact
        declarations:
          list-mode: lax
          files: ["**/nmhost/internal/{api,wire}/**", "!**/wire/gen/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config/access
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/wire
        ipc:
          list-mode: lax
          files: ["**/nmhost/internal/ipc/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/ipc
        host:
          list-mode: lax
          files: ["**/nmhost/internal/host/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/redact
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/wire
            - tabwire/nmhost/internal/ipc/handler
            - tabwire/nmhost/internal/ipc/onethread
            - tabwire/nmhost/internal/ipc/socket
            - tabwire/nmhost/internal/host
        journal:
          list-mode: lax
          files: ["**/nmhost/internal/journal/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/redact
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/journal
        repro:
          list-mode: lax
          files: ["**/nmhost/internal/repro/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/journal
            - tabwire/nmhost/internal/repro
        agent:
          list-mode: lax
          files: ["**/nmhost/internal/agent/**", "!$test"]
          deny: *others
          allow:
            - tabwire/internal
            - tabwire/nmhost/internal/config
            - tabwire/nmhost/internal/redact
            - tabwire/nmhost/internal/api
            - tabwire/nmhost/internal/wire
            - tabwire/nmhost/internal/host$
            - tabwire/nmhost/internal/agent
        front:
          files: ["**/nmhost/internal/front/**", "!$test"]
          deny:
            - { pkg: tabwire/nmhost/internal/host$, desc: a front end reaches a host only through api.Caller }
            - { pkg: tabwire/nmhost/internal/wire, desc: only a host speaks to a browser }
  exclusions:
    presets:
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true

# docs/releasing.md says how to use this.
version: 2
project_name: tabwire

before:
  hooks:
    # The binary takes its version from the manifest, and the packages take theirs from the tag.
    - >-
      sh -c '{{ .IsSnapshot }} || grep -qF "\"version\": \"{{ .Version }}\"" manifest.json ||
      { echo "manifest.json does not have the version of the tag, {{ .Version }}"; exit 1; }'
    - scripts/licenses
    - rm -rf .cache/store
    - env CGO_ENABLED=0 go run -trimpath ./nmhost pack --output .cache/store

builds:
  - main: ./nmhost
    binary: nmhost
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: &fixed
      owner: root
      group: root
      mtime: "{{ .CommitDate }}"
    files:
      - { src: LICENSE, info: *fixed }
      - { src: README.md, info: *fixed }
      - { src: docs, info: *fixed }
      - { src: .cache/licenses, dst: licenses, info: *fixed }

nfpms:
  - formats: [deb]
    maintainer: The Tabwire authors
    description: |-
      Lets a coding agent debug the browser you already have open
      Run "nmhost install" as each user who wants it, and again after an upgrade.
    license: MIT
    section: devel
    recommends: [git]
    suggests: [chromium | firefox-esr]
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: LICENSE, dst: /usr/share/doc/tabwire/copyright }
      - { src: README.md, dst: /usr/share/doc/tabwire/README.md }
      - { src: docs, dst: /usr/share/doc/tabwire/docs, type: tree }
      - { src: .cache/licenses, dst: /usr/share/doc/tabwire/licenses, type: tree }

checksum:
  name_template: checksums.txt
  extra_files: &store
    - glob: .cache/store/*.zip

release:
  draft: true
  extra_files: *store
